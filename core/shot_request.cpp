#include "core/shot_request.hpp"

#include "core/error.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {
namespace {

std::vector<Shot> shots_of(std::span<const Geometry> geometries, const Shot& like) {
    std::vector<Shot> shots;
    for (const Geometry& geometry : geometries) {
        try {
            const auto* matrix = std::get_if<ProjectionMatrix>(&geometry);
            shots.push_back(shot_of(matrix != nullptr ? camera_of(*matrix, like) : std::get<Camera>(geometry), like));
            shots.back().validate();
        } catch (const Error& error) {
            throw Error("view {} of --geometry: {}", shots.size() + 1, error.what());
        }
    }
    return shots;
}

} // namespace

std::vector<Shot> ShotRequest::resolve(const Volume& volume, const std::optional<Beam>& beam) const {
    const Beam planned = beam.value_or(Beam{.poses = {{.isocenter_mm = volume.grid.centre_mm()}}});
    Shot shot{.position = position.value_or(planned.position.value_or(volume.position)),
              .sad_mm = sad_mm.value_or(planned.sad_mm.value_or(Shot{}.sad_mm)),
              .parallel = parallel,
              .stop_mm = stop_mm,
              .size = size,
              .pixel_mm = pixel_mm.value_or(min_pixel_mm),
              .interpolation = interpolation,
              .detector = detector,
              .look = look};
    if (!geometries.empty()) {
        shot.isocenter_mm = isocenter_mm.value_or(planned.poses.front().isocenter_mm);
        return shots_of(geometries, shot);
    }
    const bool anatomical_view = !has_angle() && (side || !beam);
    const std::span poses =
        std::span(planned.poses).first(gantry_deg.empty() && !anatomical_view ? planned.poses.size() : 1);
    const std::size_t count = view_count() * poses.size();
    if (count > max_views)
        throw UsageError("--gantry and --couch give {} views, and the limit is {}; use larger steps", count, max_views);

    std::vector<Shot> shots;
    double fitted_mm = min_pixel_mm;
    for (std::size_t view = 0; view < count; ++view) {
        const Pose& pose = poses[view % poses.size()];
        shot.angles = {gantry_deg.empty() ? pose.angles.gantry_deg : gantry_deg[view % gantry_deg.size()],
                       couch_deg.empty() ? pose.angles.couch_deg : couch_deg[view * couch_deg.size() / count],
                       collimator_deg.value_or(pose.angles.collimator_deg)};
        if (anatomical_view) shot.angles = angles_of(anatomical(side.value_or(Side::ap)), shot.position);
        shot.isocenter_mm = isocenter_mm.value_or(pose.isocenter_mm);
        shot.validate();
        fitted_mm = std::max(fitted_mm, fitting_pixel_mm(shot, volume.grid));
        shots.push_back(shot);
    }
    for (Shot& each : shots) each.pixel_mm = pixel_mm.value_or(fitted_mm);
    return shots;
}

void ShotRequest::validate() const {
    // A plan may yet put the source further off than the stop plane, and a geometry depends on where the volume is.
    ShotRequest alone = *this;
    alone.geometries.clear();
    alone.resolve(Volume{}, Beam{.sad_mm = max_distance_mm, .poses = {{}}});
}

double fitting_pixel_mm(const Shot& shot, const Grid& grid) {
    // A corner beside or behind the source would need an endless picture.
    constexpr double max_magnification = 3;
    const Orientation view = shot.orientation();
    double pixel_mm = min_pixel_mm;
    for (const glm::dvec3& corner : grid.box().corners()) {
        const glm::dvec3 offset = grid.patient_from_index(corner) - shot.isocenter_mm;
        const double nearness = shot.parallel ? 0 : glm::dot(offset, view.towards_source()) / shot.sad_mm;
        const double magnification = 1 / std::max(1 - nearness, 1 / max_magnification);
        pixel_mm = std::max({pixel_mm, 2 * magnification * std::abs(glm::dot(offset, view.right)) / shot.size.x,
                             2 * magnification * std::abs(glm::dot(offset, view.up)) / shot.size.y});
    }
    return std::min(pixel_mm, max_pixel_mm);
}

} // namespace raydepth
