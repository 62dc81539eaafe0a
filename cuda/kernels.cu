#include "cuda/kernels.hpp"

#include "core/march.hpp"

#include <algorithm>

namespace raydepth::cuda {
namespace {

__device__ float fetch_3d(cudaTextureObject_t volume, int major, int slice, float u, float v) {
    const float t = static_cast<float>(slice) + 0.5F;
    if (major == 0) return tex3D<float>(volume, t, u, v);
    if (major == 1) return tex3D<float>(volume, u, t, v);
    return tex3D<float>(volume, u, v, t);
}

/// The Sampler of core/march.hpp, on the texture units.
template <bool Layered>
struct Sampler : TextureView {
    using Sums = std::array<float, 1>;
    static constexpr float filter_quantum = 1.0F / 256;

    template <int Major>
    __device__ float air(int group, float u, float v) const {
        constexpr float cells_per_voxel = 1.0F / air_cell_voxels;
        return tex3D<float>(air_maps[Major], u * cells_per_voxel, v * cells_per_voxel, static_cast<float>(group) + 0.5F);
    }

    template <int Major>
    __device__ void blend(int group, const Taps& taps, Sums& sums) const {
#pragma unroll
        for (int tap = 0; tap < group_slices; ++tap) {
            const int slice = group * group_slices + tap;
            sums[0] += taps.weight[tap] * (Layered ? tex2DLayered<float>(layers[Major], taps.u[tap], taps.v[tap], slice)
                                               : fetch_3d(filtered, Major, slice, taps.u[tap], taps.v[tap]));
        }
    }

    template <int Major>
    __device__ void pick(int group, const Taps& taps, Sums& sums) const {
        // All fetches are issued before the first is used, so that their latencies overlap.
        std::array<float, group_slices> voxels{};
#pragma unroll
        for (int tap = 0; tap < group_slices; ++tap) {
            if (taps.weight[tap] > 0) {
                voxels[tap] = fetch_3d(unfiltered, Major, group * group_slices + tap, taps.u[tap], taps.v[tap]);
            }
        }
#pragma unroll
        for (int tap = 0; tap < group_slices; ++tap) sums[0] += taps.weight[tap] * voxels[tap];
    }
};

/// A thread for each pixel. The bound caps registers so that any block of up to 1024 threads can be launched.
template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(1024) depth_kernel(RayField rays, TextureView volume, int first_row, int rows, float* depth_mm) {
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    // The guard: the grid is rounded up to whole blocks, so the last ones overhang the image.
    if (column >= rays.width || row >= rows) return;
    depth_mm[row * rays.width + column] = cast_ray<Nearest>(rays, column, first_row + row, Sampler<Layered>{volume});
}

constexpr auto nearest_kernel = depth_kernel<true, false>;
constexpr auto lean_kernel = depth_kernel<false, false>;
constexpr auto layered_kernel = depth_kernel<false, true>;

__global__ void copy_to_layers(cudaTextureObject_t unfiltered, int axis, cudaSurfaceObject_t layers, dim3 size) {
    const unsigned u = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned v = blockIdx.y * blockDim.y + threadIdx.y;
    const int layer = static_cast<int>(blockIdx.z);
    if (u >= size.x || v >= size.y) return;
    const float share = fetch_3d(unfiltered, axis, layer, static_cast<float>(u) + 0.5F, static_cast<float>(v) + 0.5F);
    const auto level = static_cast<unsigned short>(__float2uint_rn(share * 65535));
    surf2DLayeredwrite(level, layers, static_cast<int>(u * sizeof(level)), static_cast<int>(v), layer);
}

} // namespace

cudaError_t launch_depth(const RayField& rays, const TextureView& volume, const DepthLaunch& launch, cudaStream_t stream) {
    const auto linear_kernel = launch.layered ? layered_kernel : lean_kernel;
    const auto kernel = rays.nearest ? nearest_kernel : linear_kernel;
    kernel<<<launch.grid, launch.block, 0, stream>>>(rays, volume, launch.first_row, launch.rows, launch.depth_mm);
    return cudaGetLastError();
}

cudaError_t limit_block_threads(int& threads) {
    for (const auto kernel : {nearest_kernel, lean_kernel, layered_kernel}) {
        cudaFuncAttributes attributes{};
        if (const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel); status != cudaSuccess) return status;
        threads = std::min(threads, attributes.maxThreadsPerBlock);
    }
    return cudaSuccess;
}

cudaError_t launch_copy_to_layers(cudaTextureObject_t unfiltered, int axis, cudaSurfaceObject_t layers, dim3 size,
                                  cudaStream_t stream) {
    const dim3 block(32, 8);
    const dim3 grid((size.x + block.x - 1) / block.x, (size.y + block.y - 1) / block.y, size.z);
    copy_to_layers<<<grid, block, 0, stream>>>(unfiltered, axis, layers, size);
    return cudaGetLastError();
}

} // namespace raydepth::cuda
