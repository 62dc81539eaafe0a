#pragma once

#include "core/look.hpp"
#include "core/ray_field.hpp"

#include <cstdint>

namespace raydepth {

/// A transfer function summed over all lesser codes. Whole numbers keep the difference of two of them exact.
struct alignas(16) Tally {
    std::uint32_t extinction;
    std::array<std::uint32_t, 3> glow; ///< The same, weighted by red, green and blue.
};

/// An array over bricks or piles, x fastest. It owns nothing.
template <class T>
struct CoarseMap {
    const T* entries;
    int width;
    int height;

    RAYDEPTH_SHARED T at(const std::array<int, 3>& cell) const {
        return entries[(static_cast<std::size_t>(cell[2]) * height + cell[1]) * width + cell[0]];
    }
};

/// What the modes that sample HU need, besides rays and a sampler. Kernels take it by value.
/// Its places are voxel indices plus 1, so that none is negative.
struct SightView {
    Mode mode;
    bool by_depth;
    Float3 low; ///< The faces of the crop box.
    Float3 high;
    std::array<Float3, 3> steps_mm;
    std::array<Float3, 3> normals; ///< Of the planes of each index: what a gradient along it is in patient space.
    float step_mm;
    float lowest_hu;
    float hu_per_code;
    float first_shown; ///< The codes outside these two never show. For a surface, the first is its level.
    float last_shown;

    const Tally* tallies;
    float tallies_per_code;
    float extinction_per_mm; ///< What 1 in a Tally stands for.

    CoarseMap<std::uint8_t> clearances;
    CoarseMap<std::uint16_t> brick_highest;
    CoarseMap<std::uint16_t> pile_highest;
};

/// Eight bits each of red, green and blue, as a whole number that a float holds exactly.
RAYDEPTH_SHARED float packed_colour(const Float3& colour) {
    const auto byte = [&](int part) { return std::rint(255 * saturated(colour[part])); };
    return 65536 * byte(0) + 256 * byte(1) + byte(2);
}

/// The light on a surface, where 200 is 1, takes the place of the last eight of a depth's 24 bits. So the surface can
/// be given other colours with no new rays. shaders/shading.glsl reads both of these.
RAYDEPTH_SHARED float with_light(float depth_mm, float light) {
    const auto bits = __builtin_bit_cast(std::uint32_t, greater(depth_mm, 1e-3F));
    return __builtin_bit_cast(float, (bits & ~255U) | static_cast<std::uint32_t>(lesser(200 * light, 255)));
}

} // namespace raydepth
