#include "cuda/sight_kernels.hpp"

#include "core/sight_ray.hpp"
#include "cuda/image_kernel.cuh"
#include "cuda/sampler.cuh"

namespace raydepth::cuda {
namespace {

/// The Codes of core/sight_ray.hpp, on the texture units.
struct Codes {
    using Real = float;
    cudaTextureObject_t texture;

    __device__ float fetch(const Float3& place, float x, float y, float z) const {
        return tex3D<float>(texture, place[0] + (x - 0.5F), place[1] + (y - 0.5F), place[2] + (z - 0.5F));
    }
    __device__ void sample(const Float3& place, float& code) const { code = 65535 * fetch(place, 0, 0, 0); }
    __device__ Float3 gradient(const Float3& place, bool /*wanted*/) const {
        const auto along = [&](float x, float y, float z) {
            return 65535 * (fetch(place, x, y, z) - fetch(place, -x, -y, -z));
        };
        return {along(1, 0, 0), along(0, 1, 0), along(0, 0, 1)};
    }
};

template <Mode Wanted>
struct SightPixel {
    DeviceSight sight;

    __device__ float operator()(const RayField& rays, int column, int row) const {
        return SightRays(rays, column, row, sight.view, Codes{sight.codes})
            .pixels<Wanted>([](float /*s*/, bool /*wanted*/) { return 0.0F; });
    }
};

template <bool Nearest, bool Layered>
struct SurfaceDepthPixel {
    DeviceSight sight;
    TextureView densities;

    __device__ float operator()(const RayField& rays, int column, int row) const {
        return SightRays(rays, column, row, sight.view, Codes{sight.codes})
            .pixels<Mode::surface>([&](float s, bool /*wanted*/) {
                return cast_ray<Nearest>(rays.ending_at(s), column, row, Sampler<Layered>{densities});
            });
    }
};

} // namespace

ImageKernel sight_kernel(const DeviceSight& sight, const TextureView& densities, bool nearest) {
    if (sight.view.mode == Mode::mip) return kernel_of(SightPixel<Mode::mip>{sight});
    if (sight.view.mode == Mode::volume) return kernel_of(SightPixel<Mode::volume>{sight});
    if (!sight.view.by_depth) return kernel_of(SightPixel<Mode::surface>{sight});
    return for_flags(nearest, densities.layered, [&](auto is_nearest, auto is_layered) {
        return kernel_of(SurfaceDepthPixel<is_nearest.value, is_layered.value>{sight, densities});
    });
}

} // namespace raydepth::cuda
