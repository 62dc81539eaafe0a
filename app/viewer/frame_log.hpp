#pragma once

#include "core/backend.hpp"
#include "core/spread.hpp"
#include "renderer/gl_moment.hpp"

#include <deque>

namespace raydepth::app {

/// The clocks that run for a frame whose rays were cast.
struct FrameClocks {
    Launch launch;
    glm::ivec2 size;
    PendingTime kernel;
    renderer::GlMoment upload_start;
    renderer::GlMoment upload_end;
    double worker_ms = 0;    ///< Spent on another thread before the window took the frame up.
    double read_back_ms = 0; ///< The part of that which copied it from the GPU.
};

struct FrameTimes {
    long number;
    Launch launch;
    glm::ivec2 size;
    double kernel_ms;
    double upload_ms;
    double whole_ms;
};

/// The times of the latest frames. They are read when the GPU has them ready, so measuring stalls nothing.
class FrameLog {
public:
    static constexpr std::size_t length = 240;

    void add(FrameClocks clocks, renderer::GlMoment start, renderer::GlMoment end);
    void collect();
    void clear();

    bool is_waiting() const { return !running_.empty(); }
    const std::deque<FrameTimes>& frames() const { return frames_; }
    /// Over the latest frames that were launched like the last, of which there must be one.
    Spread typical(double FrameTimes::* ms, std::size_t most_frames = 15) const;

private:
    struct Running {
        FrameClocks clocks;
        renderer::GlMoment start;
        renderer::GlMoment end;
    };

    std::deque<Running> running_;
    std::deque<FrameTimes> frames_;
};

} // namespace raydepth::app
