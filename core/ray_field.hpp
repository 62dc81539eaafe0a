#pragma once

#include "core/float3.hpp"

namespace raydepth {

struct Grid;
struct Shot;

/// A ray in voxel indices: the points `anchor + s * direction`, from the source at s = -1.
/// Anchoring it in the isocenter plane, not at the distant source, keeps float32 precise inside the volume.
template <class Real>
struct RayOf {
    Triple<Real> anchor;
    Triple<Real> direction;
    Real length_mm; ///< Of `direction`.
};
using Ray = RayOf<float>;

/// Every ray of a shot, in the index space of one volume. Kernels take it by value.
struct RayField {
    int width;
    int height;
    bool nearest;
    bool narrow; ///< It has so few distinct rays that the worst ones, along some edge, could be most of them.
    Float3 volume_size;
    Float3 spacing_mm;
    Float3 isocenter; ///< Or wherever in its plane the image's centre is.
    Float3 column_step;
    Float3 row_step;
    Float3 central_direction; ///< From the source to the isocenter.
    float divergence;         ///< 1 for a cone, 0 for parallel rays.
    float pixel_mm;
    Float2 row_step_mm; ///< To the right and up, as is the next.
    Float2 off_axis_mm;
    float sad_mm;
    float gain; ///< What a pixel holds for each mm of depth.
    float end;  ///< The s at which rays stop.

    RAYDEPTH_SHARED RayField ending_at(float s) const {
        RayField cut = *this;
        cut.end = s;
        return cut;
    }

    RAYDEPTH_SHARED Ray ray_through(int column, int row) const {
        return ray_at(static_cast<float>(column), static_cast<float>(row));
    }

    template <class Real>
    RAYDEPTH_SHARED RayOf<Real> ray_at(const Real& column, const Real& row) const {
        const Real x = column - 0.5F * static_cast<float>(width - 1);
        const Real y = row - 0.5F * static_cast<float>(height - 1);
        RayOf<Real> ray{};
        for (int axis = 0; axis < 3; ++axis) {
            const Real offset = x * column_step[axis] + y * row_step[axis];
            ray.anchor[axis] = isocenter[axis] + offset;
            ray.direction[axis] = central_direction[axis] + divergence * offset;
        }
        const Real right = off_axis_mm[0] + x * pixel_mm + y * row_step_mm[0], up = off_axis_mm[1] + y * row_step_mm[1];
        ray.length_mm = root(sad_mm * sad_mm + divergence * (right * right + up * up));
        return ray;
    }
};

RayField ray_field(const Shot& shot, const Grid& grid);

} // namespace raydepth
