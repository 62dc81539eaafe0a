#pragma once

#include "core/voxel_sweep.hpp"
#include "cpu/cast_tile.hpp"

namespace raydepth::cpu {

/// The rays that a tile reads voxels beside. It carries one more on each side.
inline constexpr glm::ivec2 voxel_tile_rays{126, 46};

/// Where a pyramid's depths go: that of voxel (u, v) of a slice is at `origin + u + v row_stride + slice slice_stride`.
struct DepthStack {
    float* depth_mm;
    std::ptrdiff_t origin;
    std::ptrdiff_t row_stride;
    std::ptrdiff_t slice_stride;
};

/// Takes one tile of a pyramid's rays through all its slices, and writes the depths of the voxels among them.
void sweep_voxel_tile(const Voxels& voxels, const SliceStack& slices, const PointRays& beam,
                      const VoxelPyramid& pyramid, glm::ivec2 tile, const DepthStack& out);

} // namespace raydepth::cpu
