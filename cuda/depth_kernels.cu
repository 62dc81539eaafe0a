#include "cuda/depth_kernels.hpp"

#include "cuda/image_kernel.cuh"
#include "cuda/sampler.cuh"

#include <algorithm>
#include <numeric>

namespace raydepth::cuda {
namespace {

template <bool Nearest, bool Layered>
struct DepthPixel {
    TextureView volume;

    __device__ float operator()(const RayField& rays, int column, int row) const {
        return cast_ray<Nearest>(rays, column, row, Sampler<Layered>{volume});
    }
};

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

} // namespace

ImageKernel depth_kernel(const TextureView& volume, bool nearest) {
    return for_flags(nearest, volume.layered, [&](auto is_nearest, auto is_layered) {
        return kernel_of(DepthPixel<is_nearest.value, is_layered.value>{volume});
    });
}

cudaError_t launch_depth_stack(std::span<const RayField> views, const TextureView& volume, const ImageLaunch& launch) {
    const auto kernel = for_flags(views.front().nearest, volume.layered, [](auto is_nearest, auto is_layered) {
        return views_kernel<is_nearest.value, is_layered.value>;
    });
    const unsigned together = (views.size() + 1) / 2; // In an orbit, half of the views read each stack.
    const dim3 grid(launch.grid.x, together, launch.grid.y * ((views.size() + together - 1) / together));
    kernel<<<grid, launch.block, 0, launch.stream>>>(in_casting_order(views), volume, launch.grid.y, launch.pixels);
    return cudaGetLastError();
}

} // namespace raydepth::cuda
