#pragma once

#include "core/look.hpp"
#include "core/ray_field.hpp"

#include <cstdint>

namespace raydepth {

/// A transfer function's extinction summed over all lesser codes: weighted by red, green and blue, and then alone.
/// Whole numbers keep the difference of two of them exact.
struct alignas(16) Tally {
    std::array<std::int32_t, 4> sums;
};

/// An array over bricks or piles, x fastest. It owns nothing.
template <class T>
struct CoarseMap {
    const T* entries;
    int width;
    int height;

    template <class Int>
    RAYDEPTH_SHARED Int at(const Triple<Int>& cell) const {
        return each_lane<Int>([this](int offset) { return int{entries[offset]}; },
                              (cell[2] * height + cell[1]) * width + cell[0]);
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

    /// The parts of tally `end` less those of tally `first`.
    template <class Real>
    RAYDEPTH_SHARED std::array<Real, 4> sums_between(const IntOf<Real>& first, const IntOf<Real>& end) const {
        std::array<Real, 4> sums;
        RAYDEPTH_UNROLLED
        for (int part = 0; part < 4; ++part) {
            const auto between = [&](int below, int above) {
                return tallies[above].sums[part] - tallies[below].sums[part];
            };
            sums[part] = converted<Real>(each_lane<IntOf<Real>>(between, first, end));
        }
        return sums;
    }
};

/// Eight bits each of red, green and blue, as a whole number that a float holds exactly.
template <class Real>
RAYDEPTH_SHARED Real packed_colour(const Triple<Real>& colour) {
    Real packed{};
    for (const Real& part : colour) packed = 256 * packed + rounded(255 * within(part, 0, 1));
    return packed;
}

/// The light on a surface, where 200 is 1, takes the place of the last eight of a depth's 24 bits. So the surface can
/// be given other colours with no new rays. shaders/shading.glsl reads both of these.
template <class Real>
RAYDEPTH_SHARED Real with_light(const Real& depth_mm, const Real& light) {
    const auto bits = __builtin_bit_cast(IntOf<Real>, greater(depth_mm, Real{} + 1e-3F));
    return __builtin_bit_cast(Real, (bits & ~255) | converted<IntOf<Real>>(within(200 * light, 0, 255)));
}

} // namespace raydepth
