#include "app/viewer/slice_views.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace raydepth::app {

void SliceViews::reset(const Grid& grid, const glm::dvec3& place_mm) {
    centre_mm = grid.centre_mm();
    zoom = 1;
    move_crosshair(grid, place_mm);
}

void SliceViews::move_crosshair(const Grid& grid, const glm::dvec3& place_mm) {
    const Bounds bounds(grid);
    const glm::dvec3 hair_mm = 1e-4 * (bounds.high_mm - bounds.low_mm);
    crosshair_mm = glm::clamp(place_mm, bounds.low_mm + hair_mm, bounds.high_mm - hair_mm);
}

void SliceViews::scroll(const Grid& grid, Cut cut, double voxels) {
    const glm::dvec3 normal = orientation_of(cut).towards_source();
    move_crosshair(grid, crosshair_mm + voxels / glm::compMax(glm::abs(glm::inverse(grid.steps_mm) * normal)) * normal);
}

void SliceViews::zoom_by(double factor, const glm::dvec3& fixed_mm) {
    const double before = std::exchange(zoom, std::clamp(zoom * factor, 0.5, 50.0));
    centre_mm = glm::mix(fixed_mm, centre_mm, before / zoom);
}

std::optional<Grid> SliceViews::plane(const Grid& grid, Cut cut) const {
    const glm::ivec2 size = sizes.at(static_cast<std::size_t>(cut));
    if (glm::compMin(size) < 1) return std::nullopt;
    const Bounds bounds(grid);
    const Orientation view = orientation_of(cut);
    const glm::dvec3 extent_mm = bounds.high_mm - bounds.low_mm, normal = view.towards_source();
    const glm::dvec2 field_mm = glm::abs(glm::dvec2(glm::dot(extent_mm, view.right), glm::dot(extent_mm, view.up)));
    return plane_of(cut, glm::mix(centre_mm, crosshair_mm, glm::abs(normal)), size,
                    glm::compMax(field_mm / glm::dvec2(size)) / zoom);
}

} // namespace raydepth::app
