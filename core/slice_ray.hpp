#pragma once

#include "core/ray_field.hpp"

#include <cmath>

namespace raydepth {

/// Slices are marched in groups of this many: one test for air each, and one SIMD vector on the CPU.
inline constexpr int group_slices = 8;

constexpr int groups_covering(int slices) {
    return (slices + group_slices - 1) / group_slices;
}

/// The two axes within a slice across `major`, the one that is faster in memory first.
constexpr int u_axis(int major) {
    return major == 0 ? 1 : 0;
}
constexpr int v_axis(int major) {
    return major == 2 ? 1 : 2;
}

/// A ray seen along the axis on which it moves fastest: at slice t it is at (u + t u_slope, v + t v_slope), and
/// neither slope exceeds 1. Within a slice, voxel i covers [i, i + 1), as in a texture.
struct SliceRay {
    float u;
    float v;
    float u_slope;
    float v_slope;
    float step_mm; ///< Path length from one slice to the next.
    float begin;   ///< The lesser t of the source and the ray's end.
    float end;
    float first; ///< Between those two, the ray is beside the volume outside [first, last].
    float last;
    float slices; ///< How many the volume has.

    /// Groups outside [first_group, end_group) cannot add anything. A slice has a say in every point less than one
    /// slice away.
    RAYDEPTH_SHARED int first_group() const { return static_cast<int>(clamped(first, 0, slices)) / group_slices; }
    RAYDEPTH_SHARED int end_group() const {
        const bool hits = first < last && first < slices && last > -1;
        return hits ? static_cast<int>(lesser(std::ceil(last), slices - 1)) / group_slices + 1 : 0;
    }
    RAYDEPTH_SHARED float steepest_slope() const { return greater(std::abs(u_slope), std::abs(v_slope)); }
};

/// A slice counts towards the linear integral under a triangle of unit area, from one slice before it to one after.
/// This is the part of that triangle that a ray covers.
struct SliceShare {
    float weight;
    float moment; ///< About the slice.

    RAYDEPTH_SHARED float centre() const { return clamped(moment / greater(weight, 1e-4F), -1, 1); }
    /// Where a sample goes that would be at `shift` if the triangle were whole.
    RAYDEPTH_SHARED float place(float shift) const { return centre() + weight * shift; }
};

/// Of slice t, for a ray that runs from `begin` to `end`.
RAYDEPTH_SHARED SliceShare slice_share(float t, float begin, float end) {
    const auto area = [](float x) { return x - 0.5F * x * std::abs(x); };
    const auto moment = [](float x) { return x * x * (0.5F - std::abs(x) * (1.0F / 3)); };
    const float from = clamped(begin - t, -1, 1), to = clamped(end - t, -1, 1);
    return {area(to) - area(from), moment(to) - moment(from)};
}

/// One of several samples of a slice.
struct SliceSample {
    float shift; ///< From the slice, along the ray.
    float weight;
};

/// They are evenly spaced, with weights that rise and fall like that triangle, and have its variance.
class SliceSamples {
public:
    RAYDEPTH_SHARED explicit SliceSamples(int count) : count_(count) {
        if (count == 1) return;
        // The weights are those of two boxes, of these widths, convolved.
        const int first = (count + 1) / 2, second = count + 1 - first;
        spacing_ = std::sqrt(2 / static_cast<float>(first * first + second * second - 2));
        least_weight_ = 1 / static_cast<float>(first * second);
    }

    RAYDEPTH_SHARED int size() const { return count_; }
    RAYDEPTH_SHARED SliceSample operator[](int index) const {
        const float middle = static_cast<float>(count_ - 1) / 2, away = static_cast<float>(index) - middle;
        return {away * spacing_, (middle + 1 - std::abs(away)) * least_weight_};
    }

private:
    int count_;
    float spacing_ = 0;
    float least_weight_ = 1;
};

RAYDEPTH_SHARED int major_axis(const Ray& ray) {
    const float x = std::abs(ray.direction[0]), y = std::abs(ray.direction[1]), z = std::abs(ray.direction[2]);
    if (x > y && x > z) return 0;
    return y >= z ? 1 : 2;
}

/// Narrows [first, last] to the t at which `start + t slope` is within reach of a row of `size` voxels.
RAYDEPTH_SHARED void clip_to_row(float start, float slope, float size, float& first, float& last) {
    constexpr float reach = 0.51F; // Interpolation fades out half a voxel past the face.
    const float per_voxel = 1 / (std::abs(slope) < 1e-12F ? 1e-12F : slope);
    const float enter = (-reach - start) * per_voxel, leave = (size + reach - start) * per_voxel;
    first = greater(first, lesser(enter, leave));
    last = lesser(last, greater(enter, leave));
}

/// `Field` is a RayField or PointRays.
template <int Major, class Field>
RAYDEPTH_SHARED SliceRay slice_ray(const Ray& ray, const Field& field) {
    constexpr int u = u_axis(Major), v = v_axis(Major);
    const float anchor = ray.anchor[Major], advance = ray.direction[Major];
    const float source = anchor - advance, stop = anchor + field.end * advance;

    SliceRay sliced{};
    sliced.u_slope = ray.direction[u] / advance;
    sliced.v_slope = ray.direction[v] / advance;
    sliced.u = ray.anchor[u] + 0.5F - anchor * sliced.u_slope;
    sliced.v = ray.anchor[v] + 0.5F - anchor * sliced.v_slope;
    sliced.step_mm = ray.length_mm / std::abs(advance);
    sliced.begin = lesser(source, stop);
    sliced.end = greater(source, stop);
    sliced.first = sliced.begin;
    sliced.last = sliced.end;
    sliced.slices = field.volume_size[Major];
    clip_to_row(sliced.u, sliced.u_slope, field.volume_size[u], sliced.first, sliced.last);
    clip_to_row(sliced.v, sliced.v_slope, field.volume_size[v], sliced.first, sliced.last);
    return sliced;
}

} // namespace raydepth
