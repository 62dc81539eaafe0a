#pragma once

#include <atomic>
#include <cstddef>
#include <exception>

namespace raydepth {

struct Cancelled : std::exception {};

/// How far a long job has come. The job's threads write it; any other thread may watch or cancel.
class Progress {
public:
    /// `stage` must outlive this object: pass a literal.
    void begin(const char* stage, std::size_t steps) {
        done_ = 0;
        steps_ = steps;
        stage_ = stage;
    }

    /// Counts one step, and throws Cancelled once the job is no longer wanted.
    void advance() {
        if (cancelled_) throw Cancelled{};
        ++done_;
    }

    void cancel() { cancelled_ = true; }
    const char* stage() const { return stage_; }
    float fraction() const { return steps_ == 0 ? 0 : static_cast<float>(done_) / static_cast<float>(steps_); }

private:
    std::atomic<const char*> stage_ = "Starting";
    std::atomic<std::size_t> done_ = 0;
    std::atomic<std::size_t> steps_ = 0;
    std::atomic<bool> cancelled_ = false;
};

} // namespace raydepth
