#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"

namespace raydepth::app {
namespace {

void draw_window(State& state) {
    row("Window", "The depths in mm at the two ends of the colour map. Right drag changes them too.");
    glm::dvec2 window = state.settings.display.window();
    const float width = share_of_line(3);
    ImGui::SetNextItemWidth(width);
    bool changed = drag_number("##low", window.x, 1, -max_distance_mm, window.y - min_window_mm, "%.0f");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    changed |= drag_number("##high", window.y, 1, window.x + min_window_mm, max_distance_mm, "%.0f");
    if (changed) state.settings.display.window_mm = window;
    ImGui::SameLine();
    if (ImGui::Button("Fit", {width, 0})) state.fit_window();
    tooltip("Fit the window to this view (F).");
}

void draw_contours(Display& display) {
    row("Contours", "A line at each multiple of this depth (C).");
    bool shown = display.contour_mm > 0;
    if (ImGui::Checkbox("##contours", &shown)) toggle_contours(display);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::BeginDisabled(!shown);
    double interval_mm = display.contour_mm;
    if (drag_number("##interval", interval_mm, 0.25, 0.1, 1000, shown ? "every %.1f mm" : "none"))
        display.contour_mm = static_cast<float>(interval_mm);
    ImGui::EndDisabled();
}

} // namespace

void toggle_contours(Display& display) {
    display.contour_mm = display.contour_mm > 0 ? 0 : display.line_interval_mm();
}

void draw_display_panel(State& state) {
    Display& display = state.settings.display;
    ImGui::SeparatorText("Display");
    row("Colours");
    if (display.is_difference) {
        ImGui::TextDisabled("blue less, orange more");
    } else {
        choose("##colours", display.colour_map);
    }
    draw_window(state);
    draw_contours(display);
    row("Annotations");
    ImGui::Checkbox("##annotations", &display.annotated);
}

} // namespace raydepth::app
