#pragma once

#include "app/viewer/job.hpp"
#include "engine/block_sweep.hpp"

#include <memory>
#include <mutex>

namespace raydepth::app {

/// A sweep of block shapes in the background, whose results can be read as they come.
class BlockTrial {
public:
    /// Takes the place of any earlier one.
    void start(const std::shared_ptr<const Engine>& engine, const Shot& shot);
    void stop() { job_.cancel(); }
    /// Call once a frame. Throws GpuError if the GPU has failed.
    void poll();

    bool is_running() const { return job_.active(); }
    const Shot& shot() const { return shot_; }
    std::size_t block_count() const { return block_count_; }
    std::vector<BlockTime> times() const;

private:
    struct Results {
        std::mutex mutex;
        std::vector<BlockTime> times;
    };

    Shot shot_;
    std::size_t block_count_ = 0;
    std::shared_ptr<Results> results_ = std::make_shared<Results>();
    Job<void> job_;
};

} // namespace raydepth::app
