#pragma once

#include "core/names.hpp"

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <imgui.h>

#include <string_view>

namespace raydepth::app {

/// A length in lines of text, so that it follows the monitor's scale.
inline float lines(float count) {
    return count * ImGui::GetFontSize();
}

/// Wrapped at the window's edge, and never read as a format.
void paragraph(std::string_view text);
void paragraph(std::string_view text, const glm::vec4& colour);

/// For the item just drawn.
void tooltip(std::string_view text);

/// Starts a row with its name in the left column. The next item fills the rest.
void row(const char* name, std::string_view help = {});
void fact(const char* name, std::string_view value, std::string_view help = {});

/// The width at which `count` items fill what is left of the line.
float share_of_line(int count);

/// A number to drag, or to click and type, that never leaves its range.
bool drag_number(const char* id, double& value, double speed, double lowest, double highest, const char* format);

/// The same along a slider.
bool slide_number(const char* id, double& value, double lowest, double highest, const char* format,
                  ImGuiSliderFlags flags = 0);

/// A button that is lit while `is_on`.
bool toggle_button(const char* label, bool is_on, float width);

/// Three numbers to drag that fill the rest of the line, each within `reach` of 0.
bool drag_point(const char* id, glm::dvec3& point, double speed, double reach);

/// Makes the whole of the current window take the mouse, and returns whether the mouse is over it.
bool mouse_area();

/// One tab of the tab bar that is open.
template <class Draw>
void tab(const char* name, bool comes_forward, Draw draw) {
    if (!ImGui::BeginTabItem(name, nullptr, comes_forward ? ImGuiTabItemFlags_SetSelected : 0)) return;
    draw();
    ImGui::EndTabItem();
}

template <class Enum>
bool choose(const char* id, Enum& value) {
    int index = static_cast<int>(value);
    const bool changed = ImGui::Combo(id, &index, names_of<Enum>.data(), static_cast<int>(names_of<Enum>.size()));
    value = static_cast<Enum>(index);
    return changed;
}

/// A line of a list to click. Its text may come from a file: none of it is read as an ImGui label.
bool text_choice(int id, std::string_view text);

/// A button that Escape presses too.
bool dismiss_button(const char* label);

/// Opens a dialog in the middle of the window, and keeps it open while it is called. End it with ImGui::EndPopup.
bool begin_dialog(const char* title, float width_lines);

} // namespace raydepth::app
