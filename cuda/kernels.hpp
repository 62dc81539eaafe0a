#pragma once

#include "core/ray_field.hpp"

#include <cuda_runtime_api.h>

#include <array>

namespace raydepth::cuda {

/// What a kernel sees of VolumeTextures. It owns nothing.
struct TextureView {
    float density_per_unit;
    cudaTextureObject_t filtered;
    cudaTextureObject_t unfiltered;
    std::array<cudaTextureObject_t, 3> air_maps;
    std::array<cudaTextureObject_t, 3> layers;
};

struct DepthLaunch {
    dim3 grid;
    dim3 block;
    bool layered;
    int first_row;
    int rows;
    float* depth_mm; ///< Device memory for those rows.
};

cudaError_t launch_depth(const RayField& rays, const TextureView& volume, const DepthLaunch& launch,
                         cudaStream_t stream);

/// Lowers `threads` to the largest block that every depth kernel allows. Fails on a GPU that they were not built for.
cudaError_t limit_block_threads(int& threads);

cudaError_t launch_copy_to_layers(cudaTextureObject_t unfiltered, int axis, cudaSurfaceObject_t layers, dim3 size,
                                  cudaStream_t stream);

} // namespace raydepth::cuda
