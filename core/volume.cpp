#include "core/volume.hpp"

#include "core/error.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {

std::array<glm::dvec3, 8> VoxelBox::corners() const {
    std::array<glm::dvec3, 8> all{};
    for (int at = 0; at < 8; ++at) all.at(at) = glm::dvec3(low + size * glm::ivec3(at & 1, at >> 1 & 1, at >> 2)) - 0.5;
    return all;
}

std::pair<double, double> VoxelBox::span_of(const glm::dvec3& start, const glm::dvec3& direction, double reach,
                                            double first, double last) const {
    for (int axis = 0; axis < 3; ++axis) {
        const double per_voxel = 1 / (direction[axis] == 0 ? 1e-100 : direction[axis]);
        const double enter = (low[axis] - reach - start[axis]) * per_voxel;
        const double leave = (low[axis] + size[axis] - 1 + reach - start[axis]) * per_voxel;
        first = std::max(first, std::min(enter, leave));
        last = std::min(last, std::max(enter, leave));
    }
    return {first, last};
}

glm::dvec3 Grid::index_from_patient(const glm::dvec3& point_mm) const {
    return glm::inverse(steps_mm) * (point_mm - origin_mm);
}

std::optional<glm::ivec3> Grid::voxel_at(const glm::dvec3& point_mm) const {
    const glm::ivec3 voxel =
        glm::clamp(glm::floor(index_from_patient(point_mm) + 0.5), -1.0, double{max_voxels_per_axis});
    return box().contains(voxel) ? std::optional(voxel) : std::nullopt;
}

bool Grid::is_sheared() const {
    const glm::dvec3 extent_mm = spacing_mm() * glm::dvec3(size - 1);
    for (int axis = 0; axis < 3; ++axis) {
        const int next = (axis + 1) % 3;
        const double cosine = glm::dot(glm::normalize(steps_mm[axis]), glm::normalize(steps_mm[next]));
        if (std::abs(cosine) * std::max(extent_mm[axis], extent_mm[next]) > 0.05) return true;
    }
    return false;
}

glm::dvec3 Grid::spacing_mm() const {
    return {glm::length(steps_mm[0]), glm::length(steps_mm[1]), glm::length(steps_mm[2])};
}

double Grid::tilt_deg() const {
    const glm::dvec3 normal = glm::cross(steps_mm[0], steps_mm[1]);
    return glm::degrees(
        std::atan2(glm::length(glm::cross(normal, steps_mm[2])), std::abs(glm::dot(normal, steps_mm[2]))));
}

void Grid::validate() const {
    const glm::dvec3 spacing = spacing_mm();
    for (int axis = 0; axis < 3; ++axis) {
        if (size[axis] < 1 || size[axis] > max_voxels_per_axis) {
            throw Error("the volume is {}x{}x{}, and each side must be 1 to {} voxels", size.x, size.y, size.z,
                        max_voxels_per_axis);
        }
        const bool plausible = spacing[axis] >= 1e-4 && spacing[axis] <= 1e3;
        if (!plausible) {
            throw Error("the voxels measure {:g} x {:g} x {:g} mm, and each side must be 0.0001 to 1000 mm", spacing.x,
                        spacing.y, spacing.z);
        }
    }
    if (!std::isfinite(glm::length(origin_mm))) throw Error("the volume's position is not a number");
    if (std::abs(glm::determinant(steps_mm)) < 0.05 * spacing.x * spacing.y * spacing.z) {
        throw Error("the volume's three axes lie almost in one plane, so its orientation cannot be right");
    }
}

} // namespace raydepth
