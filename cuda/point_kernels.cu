#include "cuda/point_kernels.hpp"

#include "core/block.hpp"
#include "cuda/sampler.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_search.cuh>

namespace raydepth::cuda {
namespace {

constexpr int list_block = 128;

unsigned blocks_covering(std::size_t count, unsigned block) {
    return (count + block - 1) / block;
}

/// A thread for each point.
template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(max_block_threads)
    grid_kernel(PointRays beam, TextureView volume, PointGrid points, int first_plane, int planes, float* depth_mm) {
    const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int j = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    const int k = static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z);
    // The guard, in three dimensions.
    if (i >= points.size[0] || j >= points.size[1] || k >= planes) return;
    depth_mm[(static_cast<std::size_t>(k) * points.size[1] + j) * points.size[0] + i] =
        cast_ray<Nearest>(beam, points.at(i, j, first_plane + k), Sampler<Layered>{volume});
}

template <bool Nearest, bool Layered>
__global__ void list_kernel(PointRays beam, TextureView volume, const Float3* points, std::size_t count,
                            float* depth_mm) {
    const std::size_t at = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (at < count) depth_mm[at] = cast_ray<Nearest>(beam, points[at], Sampler<Layered>{volume});
}

/// Each block reduces its voxels' depths on chip, and merges the result into its beam's.
template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(list_block, 8)
    mask_kernel(const PointRays* beams, TextureView volume, NumberedRuns mask, DepthStats* stats) {
    const std::size_t number = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    DepthStats own;
    if (number < mask.voxel_count) {
        const int index = cub::UpperBound(mask.first_numbers, mask.run_count, number) - 1;
        const Run run = mask.runs[index];
        const Float3 voxel{static_cast<float>(run.begin + static_cast<int>(number - mask.first_numbers[index])),
                           static_cast<float>(run.y), static_cast<float>(run.z)};
        own = DepthStats::of(cast_ray<Nearest>(beams[blockIdx.y], voxel, Sampler<Layered>{volume}));
    }
    using Reduce = cub::BlockReduce<DepthStats, list_block>;
    __shared__ Reduce::TempStorage scratch;
    const DepthStats all = Reduce(scratch).Sum(own);
    if (threadIdx.x != 0) return;
    DepthStats& total = stats[blockIdx.y];
    // Depths are not negative, so their bits are ordered as they are.
    atomicMin(reinterpret_cast<int*>(&total.min_mm), __float_as_int(all.min_mm));
    atomicMax(reinterpret_cast<int*>(&total.max_mm), __float_as_int(all.max_mm));
    atomicAdd(&total.count, all.count);
    atomicAdd(&total.sum, all.sum);
    atomicAdd(&total.squares, all.squares);
}

struct Kernels {
    decltype(&grid_kernel<false, false>) grid;
    decltype(&list_kernel<false, false>) list;
    decltype(&mask_kernel<false, false>) mask;
};

template <bool Nearest, bool Layered>
Kernels kernels() {
    return {grid_kernel<Nearest, Layered>, list_kernel<Nearest, Layered>, mask_kernel<Nearest, Layered>};
}

Kernels kernels_for(bool nearest, bool layered) {
    if (nearest) return layered ? kernels<true, true>() : kernels<true, false>();
    return layered ? kernels<false, true>() : kernels<false, false>();
}

} // namespace

cudaError_t launch_to_grid(const PointRays& beam, const TextureView& volume, const PointGrid& points, int first_plane,
                           int planes, dim3 block, float* depth_mm, cudaStream_t stream) {
    const dim3 grid(blocks_covering(points.size[0], block.x), blocks_covering(points.size[1], block.y),
                    blocks_covering(planes, block.z));
    kernels_for(beam.nearest, volume.layered)
        .grid<<<grid, block, 0, stream>>>(beam, volume, points, first_plane, planes, depth_mm);
    return cudaGetLastError();
}

cudaError_t launch_to_list(const PointRays& beam, const TextureView& volume, const Float3* points, std::size_t count,
                           float* depth_mm, cudaStream_t stream) {
    kernels_for(beam.nearest, volume.layered)
        .list<<<blocks_covering(count, list_block), list_block, 0, stream>>>(beam, volume, points, count, depth_mm);
    return cudaGetLastError();
}

cudaError_t launch_to_mask(const PointRays* beams, int beam_count, bool nearest, const TextureView& volume,
                           const NumberedRuns& mask, DepthStats* stats, cudaStream_t stream) {
    const dim3 grid(blocks_covering(mask.voxel_count, list_block), beam_count);
    kernels_for(nearest, volume.layered).mask<<<grid, list_block, 0, stream>>>(beams, volume, mask, stats);
    return cudaGetLastError();
}

} // namespace raydepth::cuda
