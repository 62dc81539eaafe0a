#include "bench/baseline_kernels.hpp"

#include "core/block.hpp"
#include "core/sight_ray.hpp"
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

__global__ void compositing_kernel(RayField rays, TextbookScene scene, float* pixels) {
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (column >= rays.width || row >= rays.height) return;
    const SightView& sight = scene.sight;
    const Ray ray = rays.ray_through(column, row);
    const SightPath<float> path(ray, rays.end, sight, sight.step_mm);
    const Lighting<float> lighting(ray, rays, sight);
    Float3 colour{};
    float clear = 1;
    for (int step = 0; static_cast<float>(step) + 0.5F < path.end && clear > hidden_share; ++step) {
        const Float3 place = path.at(static_cast<float>(step));
        const auto code = [&](float x, float y, float z) {
            return tex3D<float>(scene.codes, place[0] - 0.5F + x, place[1] - 0.5F + y, place[2] - 0.5F + z);
        };
        const auto sample = tex3D<float4>(scene.transfer, code(0, 0, 0) * sight.tallies_per_code + 0.5F, 0.5F, 0.5F);
        if (sample.w <= 0) continue;
        const Float3 gradient{code(1, 0, 0) - code(-1, 0, 0), code(0, 1, 0) - code(0, -1, 0),
                              code(0, 0, 1) - code(0, 0, -1)};
        const auto [matt, gloss] = lighting.on(combined(sight.normals, gradient), tissue_noise_hu / sight.hu_per_code);
        const Float3 own{sample.x, sample.y, sample.z};
        for (int part = 0; part < 3; ++part) colour[part] += clear * sample.w * (matt * own[part] + gloss);
        clear *= 1 - sample.w;
    }
    pixels[row * rays.width + column] = packed_colour(colour);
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

cudaError_t launch_textbook(const RayField& rays, cudaTextureObject_t densities, const cuda::ImageLaunch& launch) {
    textbook_kernel<<<launch.grid, launch.block, 0, launch.stream>>>(rays, densities, launch.pixels);
    return cudaGetLastError();
}

cudaError_t launch_textbook(const RayField& rays, const TextbookScene& scene, const cuda::ImageLaunch& launch) {
    compositing_kernel<<<launch.grid, launch.block, 0, launch.stream>>>(rays, scene, launch.pixels);
    return cudaGetLastError();
}

cudaError_t launch_unguarded(const RayField& rays, const cuda::TextureView& volume, int first_column,
                             const cuda::ImageLaunch& launch) {
    const auto kernel = volume.layered ? unguarded_kernel<true> : unguarded_kernel<false>;
    kernel<<<launch.grid, launch.block, 0, launch.stream>>>(rays, volume, first_column, launch.first_row,
                                                            launch.pixels);
    return cudaGetLastError();
}

cudaError_t launch_fetches(cudaTextureObject_t layers, int blocks, int threads, float* sums, cudaStream_t stream) {
    fetch_kernel<<<blocks, threads, 0, stream>>>(layers, sums);
    return cudaGetLastError();
}

} // namespace raydepth::bench
