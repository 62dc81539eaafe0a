#include "core/ray_field.hpp"

#include "core/shot.hpp"
#include "core/volume.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace raydepth {

RayField ray_field(const Shot& shot, const Grid& grid) {
    constexpr double endless = 1e12;
    const glm::dmat3 index_from_patient = glm::inverse(grid.steps_mm);
    const Orientation view = shot.orientation();
    return {.width = shot.size.x,
            .height = shot.size.y,
            .nearest = shot.interpolation == Interpolation::nearest,
            .narrow = std::min(shot.size.x, shot.size.y) * shot.pixel_mm < 120 || shot.pixel_count() < 1024,
            .volume_size = narrowed(grid.size),
            .spacing_mm = narrowed(grid.spacing_mm()),
            .isocenter = narrowed(index_from_patient * (shot.isocenter_mm - grid.origin_mm)),
            .column_step = narrowed(index_from_patient * (shot.pixel_mm * view.right)),
            .row_step = narrowed(index_from_patient * (-shot.pixel_mm * view.up)),
            .central_direction = narrowed(index_from_patient * (-shot.sad_mm * view.towards_source())),
            .divergence = shot.parallel ? 0.0F : 1.0F,
            .pixel_mm = static_cast<float>(shot.pixel_mm),
            .sad_mm = static_cast<float>(shot.sad_mm),
            .end = static_cast<float>(shot.stop_mm ? *shot.stop_mm / shot.sad_mm : endless)};
}

} // namespace raydepth
