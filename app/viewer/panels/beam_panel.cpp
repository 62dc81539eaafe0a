#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace raydepth::app {
namespace {

void draw_view_buttons(State& state) {
    constexpr std::array labels{"AP", "PA", "L", "R", "S", "I"};
    constexpr std::array places{"the front",           "behind",         "the patient's left",
                                "the patient's right", "above the head", "below the feet"};
    const float width =
        (ImGui::GetContentRegionAvail().x - lines(3.3F)) / labels.size() - ImGui::GetStyle().ItemSpacing.x;
    for (std::size_t side = 0; side < labels.size(); ++side) {
        if (ImGui::Button(labels[side], {width, 0})) state.look_from(static_cast<Side>(side));
        tooltip(fmt::format("Look from {} ({}).", places[side], side + 1));
        ImGui::SameLine();
    }
    if (ImGui::Button("Reset", {-1, 0})) state.reset_view();
    tooltip("Return to the first view (R).");
}

void draw_angle(const char* name, double& degrees) {
    row(name, "IEC 61217. Drag the value, or click it and type.");
    ImGui::PushID(name);
    if (drag_number("", degrees, 0.5, -3600, 3600, "%.1f°")) degrees -= 360 * std::floor(degrees / 360);
    ImGui::PopID();
}

void draw_stop(Shot& shot) {
    row("Stop plane", "End the rays this far beyond the isocenter plane. At 0 the map is the depth to that plane.");
    bool stops = shot.stop_mm.has_value();
    double stop_mm = shot.stop_mm.value_or(0);
    ImGui::Checkbox("##stops", &stops);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    ImGui::BeginDisabled(!stops);
    drag_number("##stop", stop_mm, 0.5, -shot.sad_mm, max_distance_mm, stops ? "%.1f mm" : "none");
    ImGui::EndDisabled();
    shot.stop_mm = stops ? std::optional(std::max(stop_mm, -shot.sad_mm)) : std::nullopt;
}

} // namespace

void draw_beam_panel(State& state) {
    Shot& shot = state.shot;
    draw_view_buttons(state);
    draw_angle("Gantry", shot.angles.gantry_deg);
    draw_angle("Couch", shot.angles.couch_deg);
    draw_angle("Collimator", shot.angles.collimator_deg);
    row("Position", "How the patient lies, which decides what the angles mean.");
    choose("##position", shot.position);
    row("Isocenter",
        "In patient mm: left, posterior, superior. Panning moves it, as does dragging its ring on a slice.");
    drag_point("isocenter", shot.isocenter_mm, 0.5, max_distance_mm);
    row("SAD", "Distance from the source to the isocenter.");
    drag_number("##sad", shot.sad_mm, 2, min_sad_mm, max_distance_mm, "%.1f mm");
    draw_stop(shot);
    row("Parallel rays");
    ImGui::Checkbox("##parallel", &shot.parallel);
    row("Interpolation", "Linear integrates the trilinear interpolant. Nearest treats voxels as boxes: Siddon's path.");
    choose("##interpolation", shot.interpolation);
}

} // namespace raydepth::app
