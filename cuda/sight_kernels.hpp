#pragma once

#include "core/sight_view.hpp"
#include "cuda/image_launch.hpp"
#include "cuda/texture_view.hpp"

namespace raydepth::cuda {

/// What a kernel sees of SightTextures. It owns nothing.
struct DeviceSight {
    SightView view;
    cudaTextureObject_t codes;
};

/// `densities` and `nearest` are for a surface that is coloured by its depth.
ImageKernel sight_kernel(const DeviceSight& sight, const TextureView& densities, bool nearest);

} // namespace raydepth::cuda
