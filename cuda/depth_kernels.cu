#include "cuda/depth_kernels.hpp"

#include "core/block.hpp"
#include "cuda/sampler.cuh"

#include <cuda/std/chrono>

#include <algorithm>
#include <numeric>

namespace raydepth::cuda {
namespace {

/// A thread for each pixel. The bound caps registers so that any block of up to 1024 threads can be launched.
template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(max_block_threads)
    depth_kernel(RayField rays, TextureView volume, int first_row, int rows, float* depth_mm) {
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    // The guard: the grid is rounded up to whole blocks, so the last ones overhang the image.
    if (column >= rays.width || row >= rows) return;
    depth_mm[row * rays.width + column] = cast_ray<Nearest>(rays, column, first_row + row, Sampler<Layered>{volume});
}

/// Views in the order of casting, with the place of each in the output.
struct Views {
    std::array<RayField, max_views_per_launch> rays;
    std::array<std::uint8_t, max_views_per_launch> places;
    int count;
};

/// Blocks start roughly in the order x, y, z. The views that y spans so work on the same band of the patient at once,
/// and share it in the L2 cache.
template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(max_block_threads)
    views_kernel(const __grid_constant__ Views views, TextureView volume, unsigned bands, float* depth_mm) {
    const int view = static_cast<int>(blockIdx.z / bands * gridDim.y + blockIdx.y);
    if (view >= views.count) return;
    const RayField& rays = views.rays[view];
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.z % bands * blockDim.y + threadIdx.y);
    if (column >= rays.width || row >= rays.height) return;
    depth_mm[(views.places[view] * rays.height + row) * rays.width + column] =
        cast_ray<Nearest>(rays, column, row, Sampler<Layered>{volume});
}

/// Puts views that read the same stack, at the same height, next to each other.
Views in_casting_order(std::span<const RayField> views) {
    Views ordered{.count = static_cast<int>(views.size())};
    const std::span places(ordered.places.data(), views.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::sort(places, {}, [&](int view) {
        const Float3& direction = views[view].central_direction;
        const int major = major_axis({{}, direction, 0});
        return std::pair(major, direction[2] / direction[major]);
    });
    std::ranges::transform(places, ordered.rays.begin(), [&](int view) { return views[view]; });
    return ordered;
}

template <bool Nearest, bool Layered>
__global__ void __launch_bounds__(max_block_threads)
    timed_kernel(RayField rays, TextureView volume, int first_row, int rows, float* depth_mm, unsigned* nanoseconds) {
    using Clock = ::cuda::std::chrono::system_clock;
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    if (column >= rays.width || row >= rows) return;
    const Clock::time_point start = Clock::now();
    depth_mm[row * rays.width + column] = cast_ray<Nearest>(rays, column, first_row + row, Sampler<Layered>{volume});
    atomicMax(&nanoseconds[blockIdx.y * gridDim.x + blockIdx.x],
              static_cast<unsigned>(::cuda::std::chrono::nanoseconds(Clock::now() - start).count()));
}

struct Kernels {
    decltype(&depth_kernel<false, false>) one_view;
    decltype(&views_kernel<false, false>) several_views;
    decltype(&timed_kernel<false, false>) timed;
};

template <bool Nearest, bool Layered>
Kernels kernels() {
    return {depth_kernel<Nearest, Layered>, views_kernel<Nearest, Layered>, timed_kernel<Nearest, Layered>};
}

Kernels kernels_for(bool nearest, bool layered) {
    if (nearest) return layered ? kernels<true, true>() : kernels<true, false>();
    return layered ? kernels<false, true>() : kernels<false, false>();
}

} // namespace

cudaError_t launch_depth(std::span<const RayField> views, const TextureView& volume, const DepthLaunch& launch) {
    const Kernels chosen = kernels_for(views.front().nearest, volume.layered);
    if (views.size() == 1) {
        chosen.one_view<<<launch.grid, launch.block, 0, launch.stream>>>(views.front(), volume, launch.first_row,
                                                                         launch.rows, launch.depth_mm);
    } else {
        const unsigned together = (views.size() + 1) / 2; // In an orbit, half of the views read each stack.
        const dim3 grid(launch.grid.x, together, launch.grid.y * ((views.size() + together - 1) / together));
        chosen.several_views<<<grid, launch.block, 0, launch.stream>>>(in_casting_order(views), volume, launch.grid.y,
                                                                       launch.depth_mm);
    }
    return cudaGetLastError();
}

cudaError_t launch_timed_depth(const RayField& rays, const TextureView& volume, const DepthLaunch& launch,
                               unsigned* nanoseconds) {
    kernels_for(rays.nearest, volume.layered)
        .timed<<<launch.grid, launch.block, 0, launch.stream>>>(rays, volume, launch.first_row, launch.rows,
                                                                launch.depth_mm, nanoseconds);
    return cudaGetLastError();
}

const void* depth_kernel_for(bool nearest, bool layered) {
    return reinterpret_cast<const void*>(kernels_for(nearest, layered).one_view);
}

} // namespace raydepth::cuda
