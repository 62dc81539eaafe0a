#include "core/ray_field.hpp"

#include "core/attenuation.hpp"
#include "core/shot.hpp"
#include "core/volume.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace raydepth {

RayField ray_field(const Shot& shot, const Grid& grid) {
    constexpr double endless = 1e12;
    const glm::dmat3 index_from_patient = glm::inverse(grid.steps_mm);
    const Orientation view = shot.orientation();
    const glm::dmat2x3 plane(view.right, view.up), steps_mm = plane * shot.pixel_steps_mm();
    const glm::dvec3 off_axis_mm = plane * shot.detector.centre_mm;
    const auto pair = [](glm::vec2 vector) { return Float2{vector.x, vector.y}; };
    const double divergence = shot.parallel ? 0 : 1;
    return {.width = shot.size.x,
            .height = shot.size.y,
            .nearest = shot.interpolation == Interpolation::nearest,
            .narrow = std::min(shot.size.x, shot.size.y) * shot.pixel_mm < 120 || shot.pixel_count() < 1024,
            .volume_size = narrowed(grid.size),
            .spacing_mm = narrowed(grid.spacing_mm()),
            .isocenter = narrowed(index_from_patient * (shot.isocenter_mm + off_axis_mm - grid.origin_mm)),
            .column_step = narrowed(index_from_patient * steps_mm[0]),
            .row_step = narrowed(index_from_patient * steps_mm[1]),
            .central_direction =
                narrowed(index_from_patient * (divergence * off_axis_mm - shot.sad_mm * view.towards_source())),
            .divergence = static_cast<float>(divergence),
            .pixel_mm = static_cast<float>(shot.pixel_mm),
            .row_step_mm = pair(shot.pixel_steps_mm()[1]),
            .off_axis_mm = pair(shot.detector.centre_mm),
            .sad_mm = static_cast<float>(shot.sad_mm),
            .gain = static_cast<float>(shot.look.mode == Mode::drr ? water_per_mm(shot.look.energy_kev) : 1),
            .end = static_cast<float>(shot.stop_mm ? *shot.stop_mm / shot.sad_mm : endless)};
}

} // namespace raydepth
