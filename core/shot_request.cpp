#include "core/shot_request.hpp"

#include "core/error.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {

std::vector<Shot> ShotRequest::resolve(const Volume& volume) const {
    Shot shot{.position = position.value_or(volume.position),
              .isocenter_mm = isocenter_mm.value_or(volume.grid.centre_mm()),
              .sad_mm = sad_mm,
              .parallel = parallel,
              .stop_mm = stop_mm,
              .size = size,
              .pixel_mm = pixel_mm.value_or(min_pixel_mm),
              .interpolation = interpolation};
    if (const std::size_t count = gantry_deg.size() * couch_deg.size(); count > max_views) {
        throw UsageError("--gantry and --couch give {} views, and the limit is {}; use larger steps", count, max_views);
    }

    const bool anatomical_view = gantry_deg.empty() && couch_deg.empty() && !collimator_deg;
    const auto or_zero = [](const std::vector<double>& angles) { return angles.empty() ? std::vector{0.0} : angles; };
    std::vector<Shot> shots;
    double fitted_mm = min_pixel_mm;
    for (const double couch : or_zero(couch_deg)) {
        for (const double gantry : or_zero(gantry_deg)) {
            shot.angles = anatomical_view ? angles_of(anatomical(side), shot.position)
                                          : Angles{gantry, couch, collimator_deg.value_or(0)};
            shot.validate();
            fitted_mm = std::max(fitted_mm, fitting_pixel_mm(shot, volume.grid));
            shots.push_back(shot);
        }
    }
    for (Shot& each : shots) each.pixel_mm = pixel_mm.value_or(fitted_mm);
    return shots;
}

void ShotRequest::validate() const {
    resolve(Volume{});
}

double fitting_pixel_mm(const Shot& shot, const Grid& grid) {
    // A corner beside or behind the source would need an endless picture.
    constexpr double max_magnification = 3;
    const Orientation view = shot.orientation();
    double pixel_mm = min_pixel_mm;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::ivec3 far_side(corner & 1, (corner >> 1) & 1, corner >> 2);
        const glm::dvec3 offset = grid.patient_from_index(glm::dvec3(far_side * grid.size) - 0.5) - shot.isocenter_mm;
        const double nearness = shot.parallel ? 0 : glm::dot(offset, view.towards_source()) / shot.sad_mm;
        const double magnification = 1 / std::max(1 - nearness, 1 / max_magnification);
        pixel_mm = std::max({pixel_mm, 2 * magnification * std::abs(glm::dot(offset, view.right)) / shot.size.x,
                             2 * magnification * std::abs(glm::dot(offset, view.up)) / shot.size.y});
    }
    return std::min(pixel_mm, max_pixel_mm);
}

} // namespace raydepth
