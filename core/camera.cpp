#include "core/camera.hpp"

#include "core/error.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {
namespace {

bool spans_space(const glm::dmat3& vectors) {
    return std::abs(glm::determinant(vectors)) >
           1e-6 * glm::length(vectors[0]) * glm::length(vectors[1]) * glm::length(vectors[2]);
}

/// From the source, at right angles to the pixels' plane.
glm::dvec3 axis_of(const Camera& camera) {
    const glm::dvec3 normal = glm::normalize(glm::cross(camera.column_step_mm, camera.row_step_mm));
    return glm::dot(normal, camera.first_pixel_mm - camera.source_mm) < 0 ? -normal : normal;
}

/// So that an ordinary view that has been through text comes back as an ordinary one.
double tidy(double value, double quantum) {
    return std::round(value / quantum) * quantum + 0.0;
}

} // namespace

ProjectionMatrix Camera::matrix() const {
    const glm::dvec3 axis = axis_of(*this), to_pixel = first_pixel_mm - source_mm;
    glm::dmat3 turn = glm::inverse(glm::dmat3(column_step_mm, row_step_mm, parallel ? axis : to_pixel));
    if (!parallel) {
        turn *= glm::dot(to_pixel, axis);
        return {turn[0], turn[1], turn[2], -(turn * source_mm)};
    }
    for (int column = 0; column < 3; ++column) turn[column].z = 0;
    return {turn[0], turn[1], turn[2], glm::dvec3(0, 0, 1) - turn * first_pixel_mm};
}

Camera camera_of(const Shot& shot) {
    const Orientation view = shot.orientation();
    const glm::dmat2x3 plane(view.right, view.up), steps = plane * shot.pixel_steps_mm();
    return {shot.source_mm(), shot.isocenter_mm + plane * shot.offset_mm({0, 0}), steps[0], steps[1], shot.parallel};
}

Camera camera_of(const ProjectionMatrix& matrix, const Shot& like) {
    const glm::dmat3 rows = glm::transpose(glm::dmat3(matrix));
    const glm::dvec3 isocenter = matrix * glm::dvec4(like.isocenter_mm, 1);
    const bool parallel = rows[2] == glm::dvec3(0);
    const glm::dmat3 whole(rows[0], rows[1], parallel ? glm::cross(rows[0], rows[1]) : rows[2]);
    if (!spans_space(whole)) throw Error("its matrix is singular, and so is of no camera");
    if (isocenter.z == 0) throw Error("its matrix puts the isocenter level with the source");
    const glm::dmat3 steps = glm::inverse(glm::transpose(whole)) * isocenter.z;
    const glm::dvec3 first_pixel_mm = like.isocenter_mm - steps * glm::dvec3(glm::dvec2(isocenter) / isocenter.z, 0);
    const glm::dvec3 source_mm =
        parallel ? like.isocenter_mm - like.sad_mm * glm::normalize(whole[2]) : first_pixel_mm - steps[2];
    return {source_mm, first_pixel_mm, steps[0], steps[1], parallel};
}

Shot shot_of(const Camera& camera, Shot like) {
    const glm::dvec3 to_pixel = camera.first_pixel_mm - camera.source_mm;
    if (!spans_space({camera.column_step_mm, camera.row_step_mm, to_pixel}))
        throw Error("its pixel steps are in line, or its source is in their plane");
    const glm::dvec3 axis = axis_of(camera), right = glm::normalize(camera.column_step_mm);
    const double to_plane_mm = glm::dot(to_pixel, axis),
                 ahead_mm = glm::dot(like.isocenter_mm - camera.source_mm, axis);
    like.parallel = camera.parallel;
    like.angles = angles_of({right, glm::cross(right, axis)}, like.position);
    like.sad_mm = ahead_mm >= min_sad_mm ? ahead_mm : to_plane_mm;
    const Orientation view = like.orientation();
    like.isocenter_mm = camera.source_mm - like.sad_mm * view.towards_source();

    const double scale = camera.parallel ? 1 : like.sad_mm / to_plane_mm;
    const glm::dmat3x2 into_plane = glm::transpose(glm::dmat2x3(view.right, view.up)) * scale;
    like.pixel_mm = scale * glm::length(camera.column_step_mm);
    const glm::dvec2 row_step = into_plane * camera.row_step_mm / like.pixel_mm;
    like.detector = {.row_step = {tidy(row_step.x, 0x1p-24), tidy(row_step.y, 0x1p-24)}};
    const glm::dvec2 centre_mm = into_plane * to_pixel - like.offset_mm({0, 0});
    like.detector.centre_mm = {tidy(centre_mm.x, 0x1p-13), tidy(centre_mm.y, 0x1p-13)};
    return like;
}

} // namespace raydepth
