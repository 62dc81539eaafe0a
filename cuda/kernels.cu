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

/// The four texels that a bilinear fetch would blend, in the order of Quads. PTX has this for layers; CUDA C++ does
/// not.
__device__ std::array<float, 4> gather_from_layer(cudaTextureObject_t layers, int layer, float u, float v) {
    std::array<float, 4> texels;
    asm("tld4.r.a2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
        : "=f"(texels[2]), "=f"(texels[3]), "=f"(texels[1]), "=f"(texels[0])
        : "l"(layers), "r"(layer), "f"(u), "f"(v));
    return texels;
}

/// The Sampler of core/march.hpp, on the texture units.
template <bool Layered>
struct Sampler : TextureView {
    using Sums = std::array<float, 1>;
    static constexpr float filter_quantum = 1.0F / 256;

    template <int Major>
    __device__ float air(int group, float u, float v) const {
        constexpr float cells_per_voxel = 1.0F / air_cell_voxels;
        return tex3D<float>(air_maps[Major], u * cells_per_voxel, v * cells_per_voxel,
                            static_cast<float>(group) + 0.5F);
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
    __device__ void weigh(int group, const Quads& quads, Sums& sums) const {
        // The fetches of several slices are issued before the first is used, so that their latencies overlap.
        constexpr int batch = 4;
#pragma unroll
        for (int first = 0; first < group_slices; first += batch) {
            std::array<std::array<float, 4>, batch> voxels;
#pragma unroll
            for (int tap = 0; tap < batch; ++tap) voxels[tap] = fetch_quad<Major>(group, quads, first + tap);
#pragma unroll
            for (int at = 0; at < 4 * batch; ++at)
                sums[0] += quads.weights[at % 4][first + at / 4] * voxels[at / 4][at % 4];
        }
    }

    template <int Major>
    __device__ std::array<float, 4> fetch_quad(int group, const Quads& quads, int tap) const {
        const int slice = group * group_slices + tap;
        if constexpr (Layered) return gather_from_layer(layers[Major], slice, quads.u[tap], quads.v[tap]);
        std::array<float, 4> voxels{};
#pragma unroll
        for (int corner = 0; corner < 4; ++corner) {
            const float u = quads.u[tap] + (corner % 2 == 0 ? -0.5F : 0.5F),
                        v = quads.v[tap] + (corner < 2 ? -0.5F : 0.5F);
            if (quads.weights[corner][tap] > 0) voxels[corner] = fetch_3d(unfiltered, Major, slice, u, v);
        }
        return voxels;
    }
};

/// A thread for each pixel. The bound caps registers so that any block of up to 1024 threads can be launched.
template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(1024)
    depth_kernel(RayField rays, TextureView volume, int first_row, int rows, float* depth_mm) {
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    // The guard: the grid is rounded up to whole blocks, so the last ones overhang the image.
    if (column >= rays.width || row >= rows) return;
    depth_mm[row * rays.width + column] = cast_ray<Nearest>(rays, column, first_row + row, Sampler<Layered>{volume});
}

auto depth_kernel_for(bool nearest, bool layered) {
    if (nearest) return layered ? depth_kernel<true, true> : depth_kernel<true, false>;
    return layered ? depth_kernel<false, true> : depth_kernel<false, false>;
}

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

cudaError_t launch_depth(const RayField& rays, const TextureView& volume, const DepthLaunch& launch,
                         cudaStream_t stream) {
    const auto kernel = depth_kernel_for(rays.nearest, launch.layered);
    kernel<<<launch.grid, launch.block, 0, stream>>>(rays, volume, launch.first_row, launch.rows, launch.depth_mm);
    return cudaGetLastError();
}

cudaError_t limit_block_threads(int& threads) {
    for (int variant = 0; variant < 4; ++variant) {
        const auto kernel = depth_kernel_for(variant % 2 == 0, variant < 2);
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
