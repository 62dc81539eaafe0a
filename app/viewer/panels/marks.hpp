#pragma once

// Drawing over a view. Each takes the current ImGui window to be that view, and places to be in its pixels.

#include "app/viewer/state.hpp"
#include "core/annotations.hpp"

#include <imgui.h>

#include <span>
#include <string>

namespace raydepth::app {

/// Pixels of a picture to a unit of the interface. It is not 1 on Wayland's HiDPI screens.
glm::vec2 pixels_per_unit();
/// How much larger than usual annotations are drawn.
float annotation_scale();
glm::vec2 on_screen(glm::vec2 place);
glm::vec2 mouse_place();

/// Text on a dark plate, kept inside the view. `corner` is on the screen.
void draw_tag(const std::string& text, glm::vec2 corner);
/// `corner`, on the screen, is where their places count from.
void draw_marks(const Annotations& marks, glm::vec2 corner);
void draw_outlines(std::span<const Outline> outlines);

/// Such as "137.9 mm", with a warning under it if the ray meets the scan's edge.
std::string reading_text(const State& state, const Reading& reading);

/// Appears while the mouse is over the view. Call it before the view takes the mouse.
void maximise_button(State& state, Pane pane);

} // namespace raydepth::app
