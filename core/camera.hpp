#pragma once

// A view as other programs describe it: by vectors or by a projection matrix, in patient space (LPS, mm).

#include "core/shot.hpp"

#include <glm/mat4x3.hpp>

namespace raydepth {

/// Takes (x, y, z, 1) to (column, row, 1) times some factor. Whole columns and rows are the centres of pixels.
using ProjectionMatrix = glm::dmat4x3;

struct Camera {
    glm::dvec3 source_mm;
    glm::dvec3 first_pixel_mm; ///< The centre of column 0 in row 0.
    glm::dvec3 column_step_mm;
    glm::dvec3 row_step_mm;
    bool parallel = false; ///< Rays meet the pixels' plane at right angles, and start level with the source.

    /// For a cone, the factor is the distance in front of the source along the axis. Otherwise it is 1.
    ProjectionMatrix matrix() const;
};

/// Its pixels lie in the isocenter plane.
Camera camera_of(const Shot& shot);

/// A matrix has no sign, so the camera faces the isocenter of `like`. Parallel rays get that shot's SAD, and the
/// direction in which the picture is not mirrored. Throws Error if the matrix is of no camera.
Camera camera_of(const ProjectionMatrix& matrix, const Shot& like);

/// `like`, with the camera's rays. The isocenter moves within its plane, onto the camera's axis.
/// Throws Error if the camera's vectors do not span space.
Shot shot_of(const Camera& camera, Shot like);

} // namespace raydepth
