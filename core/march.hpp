#pragma once

// The integral of density along a ray, written once for both back ends. A back end supplies a Sampler, with these
// members for each major axis. Samples are 0 outside the volume.
//
//   void blend<Major>(int group, const Taps&, Sums&)  adds a weighted bilinear sample from each slice of the group
//   void weigh<Major>(int group, const Quads&, Sums&) adds four weighted voxels from each slice of the group
//   float air<Major>(int group, float u, float v)     the AirMap's entry
//   Sums                                              an array of running sums, one for each SIMD lane
//   float density_per_unit                            what a sample of 1 stands for
//   static constexpr float filter_quantum             the step to which bilinear weights are rounded, or 0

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

/// The area left of x under a triangle of unit area on [-1, 1].
RAYDEPTH_SHARED float tent_area(float x) {
    const float within = clamped(x, -1, 1);
    return 0.5F + within - 0.5F * within * std::abs(within);
}

/// How many samples a slice keeps the ray inside the accuracy contract. One is exact for a ray along the axis; the
/// error grows with slope and step length. Most rays through thin-slice CT get 1.
RAYDEPTH_SHARED int samples_per_slice(const SliceRay& ray, bool in_narrow_field) {
    constexpr float harmless_drift_mm = 1.5F, harmless_narrow_drift_mm = 0.35F, most = 32;
    const float slope = greater(std::abs(ray.u_slope), std::abs(ray.v_slope));
    const float drift_mm = ray.step_mm * slope;
    // Along a diagonal of the grid every slice is met at the same phase, so errors add up instead of cancelling.
    float fewest = slope > 0.95F ? 2 : 1;
    if (in_narrow_field) fewest = clamped(drift_mm / harmless_narrow_drift_mm, fewest, 3);
    return static_cast<int>(std::ceil(clamped(drift_mm / harmless_drift_mm, fewest, most)));
}

/// The sum over slices k of slice k's bilinear value where the ray is at t = k + shift. The samples belong to a
/// trapezoid rule with `nodes_per_slice`, which decides their weights near the ray's two ends.
template <int Major, class Sampler>
RAYDEPTH_SHARED float sum_slices(const SliceRay& ray, float shift, float nodes_per_slice, const Sampler& sampler) {
    constexpr float half_group = 0.5F * (group_slices - 1);
    // A ray almost parallel to an edge would suffer the same rounding of filter weights in every slice. Spreading
    // each group's taps over one more quantum averages that out.
    constexpr float dither = Sampler::filter_quantum / group_slices;
    const float u_spread = ray.u_slope + std::copysign(dither, ray.u_slope);
    const float v_spread = ray.v_slope + std::copysign(dither, ray.v_slope);
    const float clear_from = ray.begin + (half_group + 1), clear_to = ray.end - (half_group + 1);

    typename Sampler::Sums sums{};
    float air_sum = 0;
    float middle = static_cast<float>(ray.first_group * group_slices) + half_group + shift;
    for (int group = ray.first_group; group < ray.end_group; ++group, middle += group_slices) {
        const float u = ray.u + middle * ray.u_slope, v = ray.v + middle * ray.v_slope;
        const bool clear_of_ends = middle >= clear_from && middle <= clear_to;
        if (const float air = sampler.template air<Major>(group, u, v); air > 0 && clear_of_ends) {
            air_sum += air;
            continue;
        }
        Taps taps;
        RAYDEPTH_EACH_SLICE
        for (int slice = 0; slice < group_slices; ++slice) {
            taps.u[slice] = u + (static_cast<float>(slice) - half_group) * u_spread;
            taps.v[slice] = v + (static_cast<float>(slice) - half_group) * v_spread;
            taps.weight[slice] = 1;
        }
        if (!clear_of_ends) {
            RAYDEPTH_EACH_SLICE
            for (int slice = 0; slice < group_slices; ++slice) {
                const float t = middle + (static_cast<float>(slice) - half_group);
                taps.weight[slice] =
                    tent_area((ray.end - t) * nodes_per_slice) - tent_area((ray.begin - t) * nodes_per_slice);
            }
        }
        sampler.template blend<Major>(group, taps, sums);
    }
    return air_sum + total(sums);
}

/// The trapezoid rule over the trilinear interpolant, in slices. With one node a slice this is Joseph's method. A node
/// between two slices is a blend of a bilinear sample from each, so finer rules are just more passes, shifted.
template <int Major, class Sampler>
RAYDEPTH_SHARED float march_linear(const SliceRay& ray, int nodes, const Sampler& sampler) {
    const float spacing = 1 / static_cast<float>(nodes);
    float sum = 0;
    for (int node = 1 - nodes; node < nodes; ++node) {
        const float shift = static_cast<float>(node) * spacing;
        sum += (1 - std::abs(shift)) * sum_slices<Major>(ray, shift, static_cast<float>(nodes), sampler);
    }
    return sum * spacing;
}

/// Finds, along one axis of a slice, the next face between two voxels that a ray meets.
class FaceFinder {
public:
    RAYDEPTH_SHARED explicit FaceFinder(float slope)
        : rising_(slope < 0 ? 0.0F : 1.0F), sign_(2 * rising_ - 1),
          slices_per_voxel_(sign_ / greater(std::abs(slope), 1e-20F)) {}

    RAYDEPTH_SHARED float face_after(float start) const { return std::floor(start) + rising_; }

    /// How much of a path of `length` slices from `start` lies in the voxel above that face.
    RAYDEPTH_SHARED float length_above(float start, float length) const {
        return rising_ * length - sign_ * lesser((face_after(start) - start) * slices_per_voxel_, length);
    }

private:
    float rising_;
    float sign_;
    float slices_per_voxel_;
};

/// Siddon's exact path, in slices. No slope exceeds 1, so within a slice the ray crosses at most one face along u and
/// one along v: its path lies in four neighbouring voxels, whose shares are found without a branch.
template <int Major, class Sampler>
RAYDEPTH_SHARED float march_nearest(const SliceRay& ray, const Sampler& sampler) {
    const FaceFinder u_faces(ray.u_slope), v_faces(ray.v_slope);
    const bool upper_at_same_end = (ray.u_slope < 0) == (ray.v_slope < 0);
    typename Sampler::Sums sums{};
    for (int group = ray.first_group; group < ray.end_group; ++group) {
        const float group_start = static_cast<float>(group * group_slices) - 0.5F;
        Quads quads;
        RAYDEPTH_EACH_SLICE
        for (int slice = 0; slice < group_slices; ++slice) {
            const float slice_start = group_start + static_cast<float>(slice);
            const float enter = greater(slice_start, ray.begin);
            const float length = clamped(lesser(slice_start + 1, ray.end) - enter, 0, 1);
            const float u = ray.u + enter * ray.u_slope, v = ray.v + enter * ray.v_slope;
            const float upper_u = u_faces.length_above(u, length), upper_v = v_faces.length_above(v, length);
            const float upper_both =
                upper_at_same_end ? lesser(upper_u, upper_v) : clamped(upper_u + upper_v - length, 0, 1);
            quads.u[slice] = u_faces.face_after(u);
            quads.v[slice] = v_faces.face_after(v);
            quads.weights[0][slice] = (length - upper_u) - (upper_v - upper_both);
            quads.weights[1][slice] = upper_u - upper_both;
            quads.weights[2][slice] = upper_v - upper_both;
            quads.weights[3][slice] = upper_both;
        }
        sampler.template weigh<Major>(group, quads, sums);
    }
    return total(sums);
}

template <int Major, bool Nearest, class Sampler>
RAYDEPTH_SHARED float march(const Ray& ray, const RayField& field, const Sampler& sampler) {
    const SliceRay sliced = slice_ray<Major>(ray, field);
    const float slices = Nearest ? march_nearest<Major>(sliced, sampler)
                                 : march_linear<Major>(sliced, samples_per_slice(sliced, field.narrow), sampler);
    return slices * sliced.step_mm * sampler.density_per_unit;
}

/// The radiological depth of one pixel, in mm of water.
template <bool Nearest, class Sampler>
RAYDEPTH_SHARED float cast_ray(const RayField& field, int column, int row, const Sampler& sampler) {
    const Ray ray = field.ray_through(column, row);
    switch (major_axis(ray)) {
    case 0: return march<0, Nearest>(ray, field, sampler);
    case 1: return march<1, Nearest>(ray, field, sampler);
    default: return march<2, Nearest>(ray, field, sampler);
    }
}

} // namespace raydepth
