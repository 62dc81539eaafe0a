#pragma once

#include "core/march.hpp"
#include "cuda/texture_view.hpp"

namespace raydepth::cuda {

template <class Texel = float>
__device__ Texel fetch_3d(cudaTextureObject_t volume, int major, int slice, float u, float v) {
    const float t = static_cast<float>(slice) + 0.5F;
    if (major == 0) return tex3D<Texel>(volume, t, u, v);
    if (major == 1) return tex3D<Texel>(volume, u, t, v);
    return tex3D<Texel>(volume, u, v, t);
}

/// A layer's rows run along v. The driver pads a texture's height far more than its width, to a multiple of up to 128,
/// and the number of slices, which v counts in two stacks of three, is seldom such a multiple.
__device__ inline float fetch_from_layer(cudaTextureObject_t layers, int layer, float u, float v) {
    return tex2DLayered<float>(layers, v, u, layer);
}

/// A bilinear sample of a slice across `major`.
template <bool Layered>
__device__ float fetch_sample(cudaTextureObject_t texture, int major, int slice, float u, float v) {
    return Layered ? fetch_from_layer(texture, slice, u, v) : fetch_3d(texture, major, slice, u, v);
}

template <class Texel>
__device__ void write_to_layer(cudaSurfaceObject_t layers, int layer, int u, int v, Texel texel) {
    surf2DLayeredwrite(texel, layers, v * static_cast<int>(sizeof(Texel)), u, layer);
}

/// The four texels that a bilinear fetch would blend, in the order of Quads. PTX has this for layers; CUDA C++ does
/// not.
__device__ inline std::array<float, 4> gather_from_layer(cudaTextureObject_t layers, int layer, float u, float v) {
    std::array<float, 4> texels;
    asm("tld4.r.a2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];"
        : "=f"(texels[1]), "=f"(texels[3]), "=f"(texels[2]), "=f"(texels[0])
        : "l"(layers), "r"(layer), "f"(v), "f"(u));
    return texels;
}

/// A stack of core/march.hpp, on the texture units.
template <int Major, bool Layered>
struct Stack : StackView {
    using Sums = std::array<float, 1>;
    static constexpr float filter_quantum = 1.0F / 256;
    cudaTextureObject_t unfiltered;

    /// The mask changes nothing, but shows the compiler that a layer's index needs no clamping to 16 bits.
    __device__ static int first_slice(int group) { return (group & 0xFFF) * group_slices; }

    __device__ void blend(int group, const Taps& taps, Sums& sums) const {
        std::array<float, group_slices> samples{};
#pragma unroll
        for (int tap = 0; tap < group_slices; ++tap) {
            // Only even slices ever sit a round out.
            if (tap % 2 == 0 && taps.weight[tap] == 0) continue;
            const int slice = first_slice(group) + tap;
            samples[tap] = fetch_sample<Layered>(texture, Major, slice, taps.u[tap], taps.v[tap]);
        }
#pragma unroll
        for (int tap = 0; tap < group_slices; ++tap) sums[0] += taps.weight[tap] * samples[tap];
    }

    __device__ void weigh(int group, const Quads& quads, Sums& sums) const {
        // The fetches of several slices are issued before the first is used, so that their latencies overlap.
        constexpr int batch = 4;
#pragma unroll
        for (int first = 0; first < group_slices; first += batch) {
            std::array<std::array<float, 4>, batch> voxels;
#pragma unroll
            for (int tap = 0; tap < batch; ++tap) voxels[tap] = fetch_quad(group, quads, first + tap);
#pragma unroll
            for (int at = 0; at < 4 * batch; ++at)
                sums[0] += quads.weights[at % 4][first + at / 4] * voxels[at / 4][at % 4];
        }
    }

    __device__ std::array<float, 4> fetch_quad(int group, const Quads& quads, int tap) const {
        const int slice = first_slice(group) + tap;
        if constexpr (Layered) return gather_from_layer(texture, slice, quads.u[tap], quads.v[tap]);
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

/// The Sampler of core/march.hpp.
template <bool Layered>
struct Sampler {
    const TextureView& view;

    static constexpr bool condenses(int major) { return Layered && major < condensed_axes; }

    template <int Major>
    __device__ Stack<Major, Layered> slices() const {
        return {view.slices[Major], view.unfiltered};
    }
    template <int Major>
    __device__ Stack<Major, Layered> layers() const {
        return {view.condensed[Major], 0};
    }
};

} // namespace raydepth::cuda
