#pragma once

#include "core/camera.hpp"
#include "core/plan.hpp"
#include "core/volume.hpp"

#include <algorithm>
#include <optional>
#include <variant>
#include <vector>

namespace raydepth {

inline constexpr std::size_t max_views = 10000;

using Geometry = std::variant<Camera, ProjectionMatrix>;

/// What a user asked for. Whatever is left out comes from the plan's beam, if there is one, or else from the volume.
struct ShotRequest {
    std::vector<double> gantry_deg;
    std::vector<double> couch_deg;
    std::optional<double> collimator_deg;
    std::optional<Side> side; ///< Counts only where no angle is given.
    std::optional<PatientPosition> position;
    std::optional<glm::dvec3> isocenter_mm;
    std::optional<double> sad_mm;
    bool parallel = false;
    std::optional<double> stop_mm;
    glm::ivec2 size = Shot{}.size;
    std::optional<double> pixel_mm;
    Interpolation interpolation = Interpolation::linear;
    Detector detector;
    Look look;
    std::vector<Geometry> geometries; ///< If there are any, they take the place of the angles and the pixel size.

    bool has_angle() const { return !gantry_deg.empty() || !couch_deg.empty() || collimator_deg; }
    /// That the angles or geometries ask for.
    std::size_t view_count() const {
        if (!geometries.empty()) return geometries.size();
        return std::max<std::size_t>(gantry_deg.size(), 1) * std::max<std::size_t>(couch_deg.size(), 1);
    }

    /// A shot for each pair of angles, gantry fastest, or for each pose of an arc, all with one pixel size.
    std::vector<Shot> resolve(const Volume& volume, const std::optional<Beam>& beam = {}) const;

    /// Throws UsageError for whatever would be wrong with any volume, so that it is said before a slow load.
    void validate() const;
};

/// The pixel size at which all of `grid` is in the picture.
double fitting_pixel_mm(const Shot& shot, const Grid& grid);

} // namespace raydepth
