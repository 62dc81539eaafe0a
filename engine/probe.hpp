#pragma once

// One ray, looked at closely and integrated exactly.

#include "engine/study.hpp"

#include <optional>
#include <string>
#include <vector>

namespace raydepth {

struct RayPoint {
    double distance_mm = 0; ///< From the source.
    glm::dvec3 place_mm{0};
    double hu = NAN; ///< Of the voxel there, as is the density.
    double density = 0;
    double depth_mm = 0;
    double other_depth_mm = NAN; ///< In a comparison.
};

struct RayProfile {
    std::vector<RayPoint> points; ///< Along the ray's path through the volume.
    /// Where the density first rises to half of water's, and where it last falls from that.
    std::optional<RayPoint> entry;
    std::optional<RayPoint> exit;
    RayPoint at_isocenter; ///< In the isocenter plane, or at the ray's end if that comes first.
    std::string fault;     ///< Set if the ray meets the scan's edge.

    /// `made_with` goes in the first row.
    std::string as_csv(const std::string& made_with) const;
};

/// The ray through a place right of and above the isocenter.
RayProfile probe_ray(const Study& study, const Shot& shot, glm::dvec2 offset_mm);

/// One value as a map or a depth volume would hold it, but also where that would be masked.
struct Reading {
    std::optional<double> depth_mm; ///< None beside a target whose surface is asked for.
    std::string fault;
};

Reading read_pixel(const Study& study, const Shot& shot, glm::ivec2 pixel);
Reading read_point(const Study& study, const Shot& shot, const glm::dvec3& point_mm);

} // namespace raydepth
