#pragma once

#include "core/block.hpp"

namespace raydepth {

/// What CUDA says of one kernel, one block size and one GPU.
struct Occupancy {
    int registers; ///< Of each thread.
    int blocks;    ///< At once on each multiprocessor.
    int multiprocessors;
    int most_warps; ///< What a multiprocessor can hold, as are the next two.
    int most_blocks;
    int most_registers;
};

/// How a launch fills that GPU.
struct BlockFit {
    int warps; ///< Of each block, as are the idle lanes.
    int idle_lanes;
    double occupancy;
    const char* scarcest; ///< What keeps a multiprocessor from holding one more block.
    double waves;
};

inline BlockFit fit_of(glm::ivec2 image, Block block, const Occupancy& device) {
    const int threads = block.x * block.y, warps = (threads + warp_threads - 1) / warp_threads;
    const glm::dvec2 grid = grid_covering(image, block);
    const char* scarcest = "registers";
    if (device.blocks == device.most_blocks) scarcest = "block slots";
    if ((device.blocks + 1) * warps > device.most_warps) scarcest = "warp slots";
    return {.warps = warps,
            .idle_lanes = warps * warp_threads - threads,
            .occupancy = static_cast<double>(warps * device.blocks) / device.most_warps,
            .scarcest = scarcest,
            .waves = grid.x * grid.y / (device.blocks * device.multiprocessors)};
}

} // namespace raydepth
