#pragma once

#include "core/sight_view.hpp"
#include "cuda/depth_kernels.hpp"

namespace raydepth::bench {

cudaError_t launch_textbook(const RayField& rays, cudaTextureObject_t densities, const cuda::ImageLaunch& launch);

struct TextbookScene {
    SightView sight;
    cudaTextureObject_t codes;
    cudaTextureObject_t transfer; ///< Colour, and the opacity of one step, for each code.
};

cudaError_t launch_textbook(const RayField& rays, const TextbookScene& scene, const cuda::ImageLaunch& launch);

/// Every thread casts a ray, so the grid must lie inside the image. It starts at `first_column`.
cudaError_t launch_unguarded(const RayField& rays, const cuda::TextureView& volume, int first_column,
                             const cuda::ImageLaunch& launch);

inline constexpr int fetch_layers = 8;
inline constexpr int fetches_per_thread = 4096;

/// Does nothing but fetch from `layers`. Each thread writes one float.
cudaError_t launch_fetches(cudaTextureObject_t layers, int blocks, int threads, float* sums, cudaStream_t stream);

} // namespace raydepth::bench
