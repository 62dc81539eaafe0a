#pragma once

#include "core/display.hpp"
#include "core/shot.hpp"

namespace raydepth::app {

// Movements are in pixels of the image, to the right and down.

void orbit(Shot& shot, glm::vec2 movement);
/// Moves the isocenter, so that the picture follows the mouse.
void pan(Shot& shot, glm::vec2 movement);
void zoom(Shot& shot, float wheel_steps);
/// Right widens a window, and down raises it. `share` is the movement in widths of the view.
glm::vec2 dragged_window(glm::vec2 window, glm::vec2 share);
void adjust_window(Display& display, glm::vec2 share);
/// For a picture with no window: moves a surface's level, or a volume's transfer function.
void adjust_solid(Look& look, glm::vec2 share);

} // namespace raydepth::app
