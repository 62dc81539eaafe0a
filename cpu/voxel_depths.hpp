#pragma once

// Depths of many voxels or points, shared out among the threads.

#include "core/block.hpp"
#include "core/depth_stats.hpp"
#include "core/mask.hpp"
#include "core/voxel_sweep.hpp"
#include "cpu/cast_tile.hpp"
#include "cpu/slice_stacks.hpp"

#include <span>
#include <stop_token>

namespace raydepth::cpu {

void cast_to_grid(const Voxels& voxels, const PointRays& beam, const PointGrid& points, VoxelBlock block,
                  std::span<float> depth_mm, const std::stop_token& stop);

/// `pyramids` were planned for `box`, which `depth_mm` covers.
void sweep_box(const Voxels& voxels, SliceStacks& stacks, const PointRays& beam, std::span<const VoxelPyramid> pyramids,
               const VoxelBox& box, std::span<float> depth_mm);

DepthStats summarise_mask(const Voxels& voxels, SliceStacks& stacks, const PointRays& beam, const Mask& mask);

} // namespace raydepth::cpu
