#pragma once

// Kernels that cast a ray to each of some points. All pointers are to device memory.

#include "core/depth_stats.hpp"
#include "core/mask.hpp"
#include "core/point_rays.hpp"
#include "cuda/texture_view.hpp"

namespace raydepth::cuda {

/// A guarded 3D launch over `planes` planes of `points`, which `depth_mm` has room for.
cudaError_t launch_to_grid(const PointRays& beam, const TextureView& volume, const PointGrid& points, int first_plane,
                           int planes, dim3 block, float* depth_mm, cudaStream_t stream);

cudaError_t launch_to_list(const PointRays& beam, const TextureView& volume, const Float3* points, std::size_t count,
                           float* depth_mm, cudaStream_t stream);

/// A Mask whose voxels are numbered in order.
struct NumberedRuns {
    const Run* runs;
    const std::size_t* first_numbers; ///< Of each run.
    int run_count;
    std::size_t voxel_count;
};

/// Merges the depths of the voxels into each beam's entry of `stats`. The beams have one interpolation.
cudaError_t launch_to_mask(const PointRays* beams, int beam_count, bool nearest, const TextureView& volume,
                           const NumberedRuns& mask, DepthStats* stats, cudaStream_t stream);

} // namespace raydepth::cuda
