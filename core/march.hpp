#pragma once

// The integral of density along a ray, written once for both back ends. A back end supplies a Sampler, whose
// `slices<Major>()` gives the stack of slices across an axis. Where `Sampler::condenses(Major)`, `layers<Major>()`
// gives a condensed stack too. A stack has these members, and its samples are 0 outside the volume:
//
//   void blend(int group, const Taps&, Sums&)   adds a weighted bilinear sample from each slice of the group
//   void weigh(int group, const Quads&, Sums&)  adds four weighted voxels from each slice of the group
//   Sums                                        an array of running sums, one for each SIMD lane
//   AirMap air
//   float density_per_unit                      what a sample of 1 stands for
//   static constexpr float filter_quantum       the step to which bilinear weights are rounded, or 0

#include "core/air_map.hpp"
#include "core/condensed.hpp"
#include "core/point_rays.hpp"
#include "core/slice_ray.hpp"

#include <array>
#include <cmath>

namespace raydepth {

/// A place and a weight in each slice of a group.
struct Taps {
    std::array<float, group_slices> u;
    std::array<float, group_slices> v;
    std::array<float, group_slices> weight;
};

/// In each slice of a group, the point where four voxels meet, and their weights: lower u first, then lower v.
struct Quads {
    std::array<float, group_slices> u;
    std::array<float, group_slices> v;
    std::array<std::array<float, group_slices>, 4> weights;
};

template <std::size_t Lanes>
RAYDEPTH_SHARED float total(const std::array<float, Lanes>& sums) {
    float sum = sums[0];
    for (std::size_t lane = 1; lane < Lanes; ++lane) sum += sums[lane];
    return sum;
}

/// How many samples a slice keeps the ray inside the accuracy contract. One is exact for a ray along the axis; the
/// error grows with slope and step length. Most rays through thin-slice CT get 1.
RAYDEPTH_SHARED int samples_per_slice(const SliceRay& ray, bool in_narrow_field) {
    constexpr float harmless_drift_mm = 1.5F, harmless_narrow_drift_mm = 0.35F, most = 8;
    const float drift_mm = ray.step_mm * ray.steepest_slope();
    // A ray that drifts a whole voxel a slice passes some by, and on a diagonal does so at the same phase each time.
    float fewest = ray.u_slope * ray.u_slope + ray.v_slope * ray.v_slope > 0.9F ? 2 : 1;
    if (in_narrow_field) fewest = clamped(drift_mm / harmless_narrow_drift_mm, fewest, 3);
    if (drift_mm > harmless_drift_mm) fewest = 3;
    return static_cast<int>(std::ceil(clamped(drift_mm / harmless_drift_mm, fewest, most)));
}

/// From a group's first slice to its middle.
inline constexpr float half_group = 0.5F * (group_slices - 1);

/// Where a ray crosses the middle of a group.
struct Crossing {
    int group;
    float t;
    float u;
    float v;
    bool clear_of_ends; ///< The source and the ray's end have no say in the group's weights.
};

/// Calls `sample` with each Crossing that the air map does not answer for, and returns the sum of those that it does.
template <bool FlatOnly, class Sample>
RAYDEPTH_SHARED float walk_groups(const SliceRay& ray, const AirMap& air_map, Sample sample) {
    const int first_group = ray.first_group(), end_group = ray.end_group();
    if (first_group >= end_group) return 0;
    const float clear_from = ray.begin + (half_group + 1), clear_to = ray.end - (half_group + 1);
    float air_sum = 0;
    float t = static_cast<float>(first_group * group_slices) + half_group;
    float u = ray.u + t * ray.u_slope, v = ray.v + t * ray.v_slope;
    float next_air = air_map.at(first_group, u, v);
    for (int group = first_group; group < end_group; ++group) {
        const Crossing crossing{group, t, u, v, t >= clear_from && t <= clear_to};
        const float air = next_air;
        t += group_slices;
        u = ray.u + t * ray.u_slope;
        v = ray.v + t * ray.v_slope;
        // Asked for a group ahead, so that its latency passes while this one is sampled.
        if (group + 1 < end_group) next_air = air_map.at(group + 1, u, v);
        if (crossing.clear_of_ends && (FlatOnly ? air < 0 : air != 0)) {
            air_sum += std::abs(air);
        } else {
            sample(crossing);
        }
    }
    return air_sum;
}

/// One round of samples over a group.
struct Round {
    SliceSample even;
    SliceSample odd;

    RAYDEPTH_SHARED SliceSample of(int slice) const {
        const bool is_odd = (slice & 1) == 1;
        return {is_odd ? odd.shift : even.shift, is_odd ? odd.weight : even.weight};
    }
};

/// `quantum` is the step to which the back end rounds its filter weights.
RAYDEPTH_SHARED Taps whole_taps(const SliceRay& ray, const Crossing& at, Round round, float quantum) {
    // A ray almost parallel to an edge would suffer the same rounding in every slice. Spreading the taps over one more
    // quantum averages that out.
    const float u_spread = ray.u_slope + std::copysign(quantum / group_slices, ray.u_slope);
    const float v_spread = ray.v_slope + std::copysign(quantum / group_slices, ray.v_slope);
    Taps taps;
    RAYDEPTH_EACH_SLICE
    for (int slice = 0; slice < group_slices; ++slice) {
        const SliceSample sample = round.of(slice);
        taps.u[slice] = at.u + sample.shift * ray.u_slope + (static_cast<float>(slice) - half_group) * u_spread;
        taps.v[slice] = at.v + sample.shift * ray.v_slope + (static_cast<float>(slice) - half_group) * v_spread;
        taps.weight[slice] = sample.weight;
    }
    return taps;
}

/// The same in a group where the ray may begin or end.
RAYDEPTH_SHARED Taps cut_taps(const SliceRay& ray, const Crossing& at, Round round) {
    Taps taps;
    RAYDEPTH_EACH_SLICE
    for (int slice = 0; slice < group_slices; ++slice) {
        const SliceSample sample = round.of(slice);
        const float offset = static_cast<float>(slice) - half_group;
        const SliceShare share = slice_share(at.t + offset, ray.begin, ray.end);
        taps.u[slice] = at.u + (offset + share.place(sample.shift)) * ray.u_slope;
        taps.v[slice] = at.v + (offset + share.place(sample.shift)) * ray.v_slope;
        taps.weight[slice] = sample.weight * share.weight;
    }
    return taps;
}

/// The integral of the trilinear interpolant, in slices. With one sample a slice, this is Joseph's method.
///
/// One sample misses the slice's blur along the ray, and where a steep ray runs along a thin shell, such as a couch's,
/// that adds up. If `widened`, every other slice makes up for it with two samples.
template <class Stack>
RAYDEPTH_SHARED float march_linear(const SliceRay& ray, int count, bool widened, const Stack& stack) {
    constexpr float wide_shift = 0.45F; // More would match the blur better, but add noise.
    const SliceSamples samples(count);
    const int rounds = widened ? 2 : count;
    typename Stack::Sums sums{};
    const auto round = [&](int index) {
        const auto second = static_cast<float>(index);
        return widened ? Round{{0, 1 - second}, {(2 * second - 1) * wide_shift, 0.5F}}
                       : Round{samples[index], samples[index]};
    };
    // All rounds of a group are taken together, while its voxels are in the cache.
    const float air_sum = walk_groups<false>(ray, stack.air, [&](const Crossing& at) {
        if (at.clear_of_ends) {
            RAYDEPTH_ONE_AT_A_TIME
            for (int index = 0; index < rounds; ++index)
                stack.blend(at.group, whole_taps(ray, at, round(index), Stack::filter_quantum), sums);
        } else {
            RAYDEPTH_ONE_AT_A_TIME
            for (int index = 0; index < rounds; ++index) stack.blend(at.group, cut_taps(ray, at, round(index)), sums);
        }
    });
    return air_sum + total(sums);
}

template <class Stack>
RAYDEPTH_SHARED float march_linear(const SliceRay& ray, bool in_narrow_field, const Stack& stack) {
    constexpr float steep_slope = 0.45F;
    const int count = samples_per_slice(ray, in_narrow_field);
    return march_linear(ray, count, count == 1 && ray.steepest_slope() > steep_slope, stack);
}

/// How a ray's path through a slice divides between the two voxels at a face.
class FaceSplit {
public:
    /// A ray that runs along the face is in the upper voxel, as in the reference.
    RAYDEPTH_SHARED explicit FaceSplit(float slope)
        : slices_per_voxel_(1 / greater(std::abs(slope), 1e-20F)), share_at_face_(std::abs(slope) < 1e-10F ? 1 : 0.5F) {
    }

    /// Of a path of `length` slices whose middle is `past_face` voxels above it.
    RAYDEPTH_SHARED float upper(float past_face, float length) const {
        return saturated(length * share_at_face_ + past_face * slices_per_voxel_);
    }

private:
    float slices_per_voxel_;
    float share_at_face_;
};

/// Siddon's exact path through a group. No slope exceeds 1, so within a slice the ray can cross only the face nearest
/// to it along u, and the one along v: its path lies in four neighbouring voxels, whose shares need no branch.
/// `Cut` says that the ray may begin or end in the group.
template <bool Cut>
RAYDEPTH_SHARED Quads cross_voxels(const SliceRay& ray, const Crossing& at, FaceSplit along_u, FaceSplit along_v) {
    const bool upper_at_same_end = (ray.u_slope < 0) == (ray.v_slope < 0);
    Quads quads;
    RAYDEPTH_EACH_SLICE
    for (int slice = 0; slice < group_slices; ++slice) {
        const float offset = static_cast<float>(slice) - half_group;
        const float enter = greater(offset - 0.5F, ray.begin - at.t);
        const float length = Cut ? saturated(lesser(offset + 0.5F, ray.end - at.t) - enter) : 1;
        const float middle = Cut ? lesser(enter, group_slices) + length / 2 : offset;
        const float u = at.u + middle * ray.u_slope, v = at.v + middle * ray.v_slope;
        quads.u[slice] = std::rint(u);
        quads.v[slice] = std::rint(v);
        float upper_u = along_u.upper(u - quads.u[slice], length);
        float upper_v = along_v.upper(v - quads.v[slice], length);
        if constexpr (Cut) {
            upper_u = lesser(upper_u, length);
            upper_v = lesser(upper_v, length);
        }
        const float lower_u = length - upper_u;
        const float upper_both = upper_at_same_end ? lesser(upper_u, upper_v) : saturated(upper_v - lower_u);
        quads.weights[0][slice] = lower_u - (upper_v - upper_both);
        quads.weights[1][slice] = upper_u - upper_both;
        quads.weights[2][slice] = upper_v - upper_both;
        quads.weights[3][slice] = upper_both;
    }
    return quads;
}

/// The integral of voxels as boxes, in slices.
template <class Stack>
RAYDEPTH_SHARED float march_nearest(const SliceRay& ray, const Stack& stack) {
    const FaceSplit along_u(ray.u_slope), along_v(ray.v_slope);
    typename Stack::Sums sums{};
    // Noisy air would be too rough by its mean, so only what is all one value is passed over.
    const float flat_sum = walk_groups<true>(ray, stack.air, [&](const Crossing& at) {
        if (at.clear_of_ends) {
            stack.weigh(at.group, cross_voxels<false>(ray, at, along_u, along_v), sums);
        } else {
            stack.weigh(at.group, cross_voxels<true>(ray, at, along_u, along_v), sums);
        }
    });
    return flat_sum + total(sums);
}

template <int Major, bool Nearest, class Field, class Sampler>
RAYDEPTH_SHARED float march(const Ray& ray, const Field& field, const Sampler& sampler) {
    const SliceRay sliced = slice_ray<Major>(ray, field);
    if constexpr (!Nearest && Sampler::condenses(Major)) {
        if (!field.narrow && condensed::suits(sliced)) {
            const SliceRay layered = condensed::through_layers(sliced);
            const auto layers = sampler.template layers<Major>();
            // Some of the weights are negative, so a ray that just misses an edge could be too.
            return greater(march_linear(layered, 1, false, layers) * layered.step_mm * layers.density_per_unit, 0);
        }
    }
    const auto slices = sampler.template slices<Major>();
    const float sum = Nearest ? march_nearest(sliced, slices) : march_linear(sliced, field.narrow, slices);
    return sum * sliced.step_mm * slices.density_per_unit;
}

template <bool Nearest, class Field, class Sampler>
RAYDEPTH_SHARED float cast_along(const Ray& ray, const Field& field, const Sampler& sampler) {
    switch (major_axis(ray)) {
    case 0: return march<0, Nearest>(ray, field, sampler);
    case 1: return march<1, Nearest>(ray, field, sampler);
    default: return march<2, Nearest>(ray, field, sampler);
    }
}

/// The radiological depth of one pixel, in mm of water, times the field's gain.
template <bool Nearest, class Sampler>
RAYDEPTH_SHARED float cast_ray(const RayField& field, int column, int row, const Sampler& sampler) {
    return field.gain * cast_along<Nearest>(field.ray_through(column, row), field, sampler);
}

/// The radiological depth of one point, for PointRays.
template <bool Nearest, class Beam, class Sampler>
RAYDEPTH_SHARED float cast_ray(const Beam& beam, const Float3& point, const Sampler& sampler) {
    const Ray ray = beam.ray_to(point);
    return ray.length_mm > 1e-4F ? cast_along<Nearest>(ray, beam, sampler) : 0;
}

} // namespace raydepth
