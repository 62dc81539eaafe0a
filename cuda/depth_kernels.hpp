#pragma once

#include "core/ray_field.hpp"
#include "cuda/texture_view.hpp"

#include <span>

namespace raydepth::cuda {

/// As many as fit in a kernel's 4 KB of arguments.
inline constexpr int max_views_per_launch = 32;

struct DepthLaunch {
    dim3 grid; ///< Over one view.
    dim3 block;
    int first_row;
    int rows;
    float* depth_mm; ///< Device memory for those rows of each view.
    cudaStream_t stream;
};

/// One view is a 2D launch. Several, which must be whole, add a third dimension to its grid.
cudaError_t launch_depth(std::span<const RayField> views, const TextureView& volume, const DepthLaunch& launch);

/// Also raises each block's entry in `nanoseconds` to the time that its slowest thread took.
cudaError_t launch_timed_depth(const RayField& rays, const TextureView& volume, const DepthLaunch& launch,
                               unsigned* nanoseconds);

/// The kernel that casts one view, for asking CUDA about.
const void* depth_kernel_for(bool nearest, bool layered);

} // namespace raydepth::cuda
