#pragma once

#include "core/shot.hpp"
#include "core/volume.hpp"

#include <optional>
#include <vector>

namespace raydepth {

inline constexpr std::size_t max_views = 10000;

/// What a user asked for. Whatever is left out comes from the volume.
struct ShotRequest {
    std::vector<double> gantry_deg;
    std::vector<double> couch_deg;
    std::optional<double> collimator_deg;
    Side side = Side::ap; ///< Counts only where no angle is given.
    std::optional<PatientPosition> position;
    std::optional<glm::dvec3> isocenter_mm;
    double sad_mm = Shot{}.sad_mm;
    bool parallel = false;
    std::optional<double> stop_mm;
    glm::ivec2 size = Shot{}.size;
    std::optional<double> pixel_mm;
    Interpolation interpolation = Interpolation::linear;

    /// A shot for each pair of angles, gantry fastest, all with one pixel size.
    std::vector<Shot> resolve(const Volume& volume) const;

    /// Throws UsageError for whatever would be wrong with any volume, so that it is said before a slow load.
    void validate() const;
};

/// The pixel size at which all of `grid` is in the picture.
double fitting_pixel_mm(const Shot& shot, const Grid& grid);

} // namespace raydepth
