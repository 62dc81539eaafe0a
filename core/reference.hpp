#pragma once

#include "core/calibration.hpp"
#include "core/shot.hpp"
#include "core/volume.hpp"

namespace raydepth {

/// The points `start + s * direction`, for s from 0 to `end`.
struct Segment {
    glm::dvec3 start;
    glm::dvec3 direction;
    double end;

    glm::dvec3 at(double s) const { return start + s * direction; }
};

/// The ray through a place right of and above the isocenter, in patient space. It meets the isocenter plane at s = 1.
Segment segment_through(const Shot& shot, glm::dvec2 offset_mm);
/// The ray that ends at a point.
Segment segment_to(const Shot& shot, const glm::dvec3& point_mm);

/// The depth along a segment of patient space, exact to float64 rounding. It is slow, and shares no ray code with the
/// back ends, which are measured against it. Voxels outside `crop` count as empty.
double reference_depth_mm(const Volume& volume, const Calibration& calibration, Interpolation interpolation,
                          const Segment& segment_mm, const std::optional<VoxelBox>& crop = {});
double reference_depth_mm(const Volume& volume, const Calibration& calibration, const Shot& shot, glm::ivec2 pixel);

} // namespace raydepth
