#pragma once

#include "cuda/image_launch.hpp"
#include "cuda/texture_view.hpp"

#include <span>

namespace raydepth::cuda {

/// They are passed as the kernel's arguments.
inline constexpr int max_views_per_launch = 32;

ImageKernel depth_kernel(const TextureView& volume, bool nearest);

/// Several whole views add a third dimension to the launch's grid.
cudaError_t launch_depth_stack(std::span<const RayField> views, const TextureView& volume, const ImageLaunch& launch);

} // namespace raydepth::cuda
