#pragma once

// Rays that end at given points, where those of a RayField pass through given pixels.

#include "core/ray_field.hpp"

#include <cstddef>

namespace raydepth {

/// A beam in the index space of one volume. Kernels take it by value.
struct PointRays {
    static constexpr float end = 0; ///< A ray's anchor is the point.
    bool nearest;
    bool narrow; ///< Each ray counts by itself, as in a maximum, and gets more samples.
    bool parallel;
    Float3 volume_size;
    Float3 source;
    Float3 heading;  ///< A millimetre along the beam's axis.
    Float3 ahead_mm; ///< How far along that axis each index leads.
    std::array<Float3, 3> steps_mm;

    PointRays one_by_one() const {
        PointRays careful = *this;
        careful.narrow = true;
        return careful;
    }

    RAYDEPTH_SHARED float length_mm(const Float3& step) const {
        const Float3 step_mm = combined(steps_mm, step);
        return std::sqrt(dot(step_mm, step_mm));
    }

    /// Its length is not above 0 for a point that no ray leads to.
    RAYDEPTH_SHARED Ray ray_to(const Float3& point) const {
        const Float3 away{point[0] - source[0], point[1] - source[1], point[2] - source[2]};
        if (!parallel) return {point, away, length_mm(away)};
        const float ahead = away[0] * ahead_mm[0] + away[1] * ahead_mm[1] + away[2] * ahead_mm[2];
        return {point, {ahead * heading[0], ahead * heading[1], ahead * heading[2]}, ahead};
    }
};

/// The shot's image and stop plane play no part.
PointRays point_rays(const Shot& shot, const Grid& grid);

/// Evenly spaced points in the index space of a volume.
struct PointGrid {
    std::array<int, 3> size;
    Float3 origin;
    std::array<Float3, 3> steps;

    RAYDEPTH_SHARED Float3 at(int i, int j, int k) const {
        Float3 point{};
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] = origin[axis] + static_cast<float>(i) * steps[0][axis] +
                          static_cast<float>(j) * steps[1][axis] + static_cast<float>(k) * steps[2][axis];
        }
        return point;
    }
    /// At most `count` of its planes.
    PointGrid planes(int first, int count) const {
        return {{size[0], size[1], count < size[2] - first ? count : size[2] - first}, at(0, 0, first), steps};
    }
    glm::ivec3 extent() const { return {size[0], size[1], size[2]}; }
    std::size_t count() const { return static_cast<std::size_t>(size[0]) * size[1] * size[2]; }
};

/// The centres of the voxels of `points`, as seen from `volume`.
PointGrid point_grid(const Grid& points, const Grid& volume);

} // namespace raydepth
