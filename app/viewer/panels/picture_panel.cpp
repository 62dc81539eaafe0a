#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "core/attenuation.hpp"

namespace raydepth::app {
namespace {

void draw_radiograph(Look& look) {
    row("Energy", "Of the photons. Bone stands out more at lower ones. Ctrl+click to type.");
    slide_number("##energy", look.energy_kev, min_energy_kev, max_energy_kev, "%.0f keV", ImGuiSliderFlags_Logarithmic);
    fact("Water", fmt::format("{:.4g} per cm", 10 * water_per_mm(look.energy_kev)),
         "The linear attenuation coefficient, from NIST's tables.");
    fact("Cortical bone", fmt::format("{:.4g} per cm", 10 * bone_per_mm(look.energy_kev)));
}

void draw_surface(State& state) {
    constexpr double usual_top_hu = 2000;
    Look& look = state.shot.look;
    const ValueRange& values = state.engine->values();
    const bool are_densities = state.engine->calibration().is_identity();
    row("Level", "Where the surface lies. Right drag on the picture changes it too. Ctrl+click to type.");
    double level_hu = look.level_hu;
    const double low = std::max(values.lowest, -farthest_hu),
                 high = std::min(values.highest, std::max(usual_top_hu, low + usual_top_hu));
    if (ImGui::SliderScalar("##level", ImGuiDataType_Double, &level_hu, &low, &high,
                            are_densities ? "%.2f" : "%.0f HU") &&
        std::abs(level_hu) <= farthest_hu)
        look.level_hu = level_hu;
    row("");
    const glm::vec2 half(share_of_line(2), 0);
    if (ImGui::Button("Skin", half)) look.level_hu = are_densities ? 0.6 : -400;
    ImGui::SameLine();
    if (ImGui::Button("Bone", half)) look.level_hu = are_densities ? 1.18 : Look{}.level_hu;
    row("By depth", "Colour the surface by the radiological depth at which it lies.");
    ImGui::Checkbox("##by-depth", &look.by_depth);
    if (ImGui::Button("Save mesh", {-1, 0})) state.wants_mesh = true;
    tooltip("Save this surface as STL, under a new name in the working folder.");
}

void draw_window(State& state, Display& display) {
    row("Window", fmt::format("The values, in {}, at the two ends of the colour map. Right drag changes them too.",
                              units_of(display.quantity)));
    glm::dvec2 window = display.window();
    const bool is_fine = window.y - window.x < 20;
    const auto end = [&](const char* id, double& value, double lowest, double highest, int ends_left) {
        ImGui::SetNextItemWidth(share_of_line(ends_left + 1));
        if (drag_number(id, value, is_fine ? 0.02 : 1, lowest, highest, is_fine ? "%.2f" : "%.0f"))
            display.window_ends = window;
        ImGui::SameLine();
    };
    end("##low", window.x, -max_distance_mm, window.y - narrowest_window, 2);
    end("##high", window.y, window.x + narrowest_window, max_distance_mm, 1);
    state.set_display(display);
    if (ImGui::Button("Fit", {-1, 0})) state.fit_window();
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

void draw_scale(State& state) {
    Display display = state.display();
    row("Colours");
    if (display.is_difference()) {
        ImGui::TextDisabled("blue less, orange more");
    } else if (ColourMap colours = display.chosen_colours(); choose("##colours", colours)) {
        display.colour_map = colours;
        if (display.quantity == Quantity::depth) state.preferences.depth_colours = colours;
    }
    draw_window(state, display);
    if (display.takes_contours()) draw_contours(state.settings.display);
}

} // namespace

void toggle_contours(Display& display) {
    display.contour_mm = display.contour_mm > 0 ? 0 : display.line_interval_mm();
}

void draw_picture_panel(State& state, TransferEditor& editor) {
    Look& look = state.shot.look;
    if (look.mode == Mode::drr) draw_radiograph(look);
    if (look.mode == Mode::volume) editor.draw(look, state.value_sample);
    if (look.mode == Mode::surface) draw_surface(state);
    if (look.mode != Mode::depth && look.mode != Mode::mip) ImGui::SeparatorText("Display");
    if (is_measure(look.quantity())) draw_scale(state);
    row("Annotations", "The colour bar, letters, scale bar, caption and outlines.");
    ImGui::Checkbox("##annotations", &state.settings.display.annotated);
    if (look.mode != Mode::depth && !state.study->is_plain({}))
        paragraph("Only the depth mode shows a comparison, or ends its rays on the target.", theme::caution);
}

} // namespace raydepth::app
