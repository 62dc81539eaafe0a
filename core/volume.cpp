#include "core/volume.hpp"

#include "core/error.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace raydepth {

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
