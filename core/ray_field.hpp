#pragma once

#include "core/host_device.hpp"

#include <glm/vec3.hpp>

#include <array>
#include <cmath>

namespace raydepth {

struct Grid;
struct Shot;

using Float3 = std::array<float, 3>;

inline Float3 narrowed(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}
inline glm::dvec3 widened(const Float3& vector) {
    return {vector[0], vector[1], vector[2]};
}

/// A ray in voxel indices: the points `anchor + s * direction`, from the source at s = -1.
/// Anchoring it in the isocenter plane, not at the distant source, keeps float32 precise inside the volume.
struct Ray {
    Float3 anchor;
    Float3 direction;
    float length_mm; ///< Of `direction`.
};

/// Every ray of a shot, in the index space of one volume. Kernels take it by value.
struct RayField {
    int width;
    int height;
    bool nearest;
    bool narrow; ///< It has so few distinct rays that the worst ones, along some edge, could be most of them.
    Float3 volume_size;
    Float3 spacing_mm;
    Float3 isocenter;
    Float3 column_step;
    Float3 row_step;
    Float3 central_direction; ///< From the source to the isocenter.
    float divergence;         ///< 1 for a cone, 0 for parallel rays.
    float pixel_mm;
    float sad_mm;
    float end; ///< The s at which rays stop.

    RAYDEPTH_SHARED Ray ray_through(int column, int row) const {
        return ray_at(static_cast<float>(column), static_cast<float>(row));
    }

    RAYDEPTH_SHARED Ray ray_at(float column, float row) const {
        const float x = column - 0.5F * static_cast<float>(width - 1);
        const float y = row - 0.5F * static_cast<float>(height - 1);
        Ray ray{};
        for (int axis = 0; axis < 3; ++axis) {
            const float offset = x * column_step[axis] + y * row_step[axis];
            ray.anchor[axis] = isocenter[axis] + offset;
            ray.direction[axis] = central_direction[axis] + divergence * offset;
        }
        ray.length_mm = std::sqrt(sad_mm * sad_mm + divergence * pixel_mm * pixel_mm * (x * x + y * y));
        return ray;
    }
};

RayField ray_field(const Shot& shot, const Grid& grid);

} // namespace raydepth
