#include "bench/baseline_kernels.hpp"

#include "core/block.hpp"
#include "cuda/sampler.cuh"

namespace raydepth::bench {
namespace {

__global__ void textbook_kernel(RayField rays, cudaTextureObject_t densities, float* depth_mm) {
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (column >= rays.width || row >= rays.height) return;
    const Ray ray = rays.ray_through(column, row);
    float enter = -1, leave = rays.end;
    for (int axis = 0; axis < 3; ++axis)
        clip_to_row(ray.anchor[axis] + 0.5F, ray.direction[axis], rays.volume_size[axis], enter, leave);

    const float step_mm = lesser(rays.spacing_mm[0], lesser(rays.spacing_mm[1], rays.spacing_mm[2]));
    const float length_mm = greater(leave - enter, 0) * ray.length_mm, steps = std::ceil(length_mm / step_mm);
    const float stride = (leave - enter) / greater(steps, 1);
    float sum = 0;
    for (int step = 0; step < static_cast<int>(steps); ++step) {
        const float s = enter + (static_cast<float>(step) + 0.5F) * stride;
        const auto place = [&](int axis) { return ray.anchor[axis] + 0.5F + s * ray.direction[axis]; };
        sum += tex3D<float>(densities, place(0), place(1), place(2));
    }
    depth_mm[row * rays.width + column] = sum * length_mm / greater(steps, 1);
}

template <bool Layered>
__global__ void __launch_bounds__(max_block_threads)
    unguarded_kernel(RayField rays, cuda::TextureView volume, int first_column, int first_row, float* depth_mm) {
    const int column = first_column + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = first_row + static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    depth_mm[row * rays.width + column] = cast_ray<false>(rays, column, row, cuda::Sampler<Layered>{volume});
}

__global__ void fetch_kernel(cudaTextureObject_t layers, float* sums) {
    const unsigned lane_column = threadIdx.x % 8, lane_row = threadIdx.x / 8 % 4;
    float u = 1.3F + 0.6F * static_cast<float>(lane_column), sum = 0;
    const float v = 1.3F + 0.6F * static_cast<float>(lane_row);
    for (int round = 0; round < fetches_per_thread / fetch_layers; ++round, u += 0.01F) {
#pragma unroll
        for (int layer = 0; layer < fetch_layers; ++layer) sum += tex2DLayered<float>(layers, u, v, layer);
    }
    sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

} // namespace

cudaError_t launch_textbook(const RayField& rays, cudaTextureObject_t densities, const cuda::DepthLaunch& launch) {
    textbook_kernel<<<launch.grid, launch.block, 0, launch.stream>>>(rays, densities, launch.depth_mm);
    return cudaGetLastError();
}

cudaError_t launch_unguarded(const RayField& rays, const cuda::TextureView& volume, int first_column,
                             const cuda::DepthLaunch& launch) {
    const auto kernel = volume.layered ? unguarded_kernel<true> : unguarded_kernel<false>;
    kernel<<<launch.grid, launch.block, 0, launch.stream>>>(rays, volume, first_column, launch.first_row,
                                                            launch.depth_mm);
    return cudaGetLastError();
}

cudaError_t launch_fetches(cudaTextureObject_t layers, int blocks, int threads, float* sums, cudaStream_t stream) {
    fetch_kernel<<<blocks, threads, 0, stream>>>(layers, sums);
    return cudaGetLastError();
}

} // namespace raydepth::bench
