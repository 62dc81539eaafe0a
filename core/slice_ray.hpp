#pragma once

#include "core/ray_field.hpp"

#include <cmath>

namespace raydepth {

/// Slices are marched in groups of this many: one test for air each, and one SIMD vector on the CPU.
inline constexpr int group_slices = 8;
/// The side of an AirMap's cell within a slice.
inline constexpr int air_cell_voxels = 4;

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
    int first_group; ///< Groups outside [first_group, end_group) cannot add anything.
    int end_group;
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

template <int Major>
RAYDEPTH_SHARED SliceRay slice_ray(const Ray& ray, const RayField& field) {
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

    float first = sliced.begin, last = sliced.end;
    clip_to_row(sliced.u, sliced.u_slope, field.volume_size[u], first, last);
    clip_to_row(sliced.v, sliced.v_slope, field.volume_size[v], first, last);
    // A slice has a say in every point less than one slice away.
    const float first_slice = greater(std::floor(first), 0);
    const float last_slice = lesser(std::ceil(last), field.volume_size[Major] - 1);
    if (first < last && first_slice <= last_slice) {
        sliced.first_group = static_cast<int>(first_slice) / group_slices;
        sliced.end_group = static_cast<int>(last_slice) / group_slices + 1;
    }
    return sliced;
}

} // namespace raydepth
