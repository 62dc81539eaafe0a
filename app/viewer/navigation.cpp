#include "app/viewer/navigation.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth::app {

void orbit(Shot& shot, glm::vec2 movement) {
    // The patient turns with the mouse, so the source goes the other way.
    const double degrees_per_pixel = 240.0 / std::min(shot.size.x, shot.size.y);
    shot.angles =
        angles_of(orbited(shot.orientation(), degrees_per_pixel * glm::dvec2(-movement.x, movement.y)), shot.position);
}

void pan(Shot& shot, glm::vec2 movement) {
    const Orientation view = shot.orientation();
    const glm::dvec2 shift_mm = shot.pixel_mm * glm::dvec2(movement);
    shot.isocenter_mm = glm::clamp(shot.isocenter_mm - shift_mm.x * view.right + shift_mm.y * view.up, -max_distance_mm,
                                   max_distance_mm);
}

void zoom(Shot& shot, float wheel_steps) {
    shot.pixel_mm = std::clamp(shot.pixel_mm * std::pow(1.12, -wheel_steps), min_pixel_mm, max_pixel_mm);
}

glm::vec2 dragged_window(glm::vec2 window, glm::vec2 share) {
    constexpr auto farthest = static_cast<float>(max_distance_mm / 2);
    const float width =
        std::clamp((window.y - window.x) * std::exp(2.5F * share.x), 1.01F * narrowest_window, farthest);
    const float level = std::clamp((window.x + window.y) / 2 + 1.5F * width * share.y, -farthest, farthest);
    return level + glm::vec2(-width, width) / 2.0F;
}

void adjust_window(Display& display, glm::vec2 share) {
    // No change keeps the colour in the middle.
    const glm::vec2 window = dragged_window(display.window(), {share.x, display.is_difference() ? 0 : share.y});
    const bool has_sign = display.is_difference() || display.quantity == Quantity::hu;
    display.window_ends = window - (has_sign ? 0 : std::min(window.x + window.y, 0.0F) / 2);
}

void adjust_solid(Look& look, glm::vec2 share) {
    constexpr float hu_across_picture = 1000;
    const float step_hu = std::round(hu_across_picture * (share.x + share.y));
    if (look.mode == Mode::surface) {
        look.level_hu = std::clamp(look.level_hu + step_hu, -farthest_hu, farthest_hu);
    } else {
        look.edited = shifted(look.transfer(), step_hu);
    }
}

} // namespace raydepth::app
