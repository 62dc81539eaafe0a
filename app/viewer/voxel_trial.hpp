#pragma once

#include "app/viewer/job.hpp"
#include "engine/engine.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace raydepth::app {

/// Times the 3D launch of one beam, a ray to each voxel, with one block after another in the background.
class VoxelTrial {
public:
    struct Time {
        VoxelBlock block;
        double ms;
    };

    /// Call once a frame while the times are on show, with the beam at rest. Another beam starts them afresh.
    void want(const std::shared_ptr<const Engine>& engine, const Shot& shot, VoxelBlock block);
    /// Adds every legal block of at least a warp whose sides are powers of two.
    void want_all();
    void stop() { queue_.clear(); }
    /// Call once a frame. Throws GpuError if the GPU has failed.
    void poll();

    std::size_t blocks_left() const { return queue_.size(); }
    /// The fastest first.
    const std::vector<Time>& times() const { return times_; }
    std::optional<double> ms_of(VoxelBlock block) const;
    std::string as_csv() const;

    /// The voxels that are timed: all, or on the CPU, where that would take half a minute, those in the middle.
    static Grid timed_voxels(const Engine& engine);

private:
    std::shared_ptr<const Engine> engine_;
    Shot beam_;
    std::vector<VoxelBlock> queue_; ///< The last is next.
    std::vector<Time> times_;
    Job<Time> job_;
};

} // namespace raydepth::app
