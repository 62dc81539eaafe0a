#pragma once

#include "core/air_map.hpp"

#include <cuda_runtime_api.h>

#include <array>

namespace raydepth::cuda {

/// Only x and y get condensed stacks: z is often too coarse for one, and few beams run along it.
inline constexpr int condensed_axes = 2;

struct StackView {
    cudaTextureObject_t texture;
    AirMap air;
    float density_per_unit;
};

/// What a kernel sees of VolumeTextures. It owns nothing.
struct TextureView {
    std::array<StackView, 3> slices; ///< In the lean layout all three have the same 3D texture.
    std::array<StackView, condensed_axes> condensed;
    cudaTextureObject_t unfiltered; ///< In the lean layout alone.
    bool layered;
};

} // namespace raydepth::cuda
