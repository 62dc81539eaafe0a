#include "app/viewer/panels/marks.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <algorithm>

namespace raydepth::app {
namespace {

struct NamedWindow {
    const char* name;
    glm::vec2 window_hu;
};

constexpr std::array presets{NamedWindow{"Soft tissue", Wash{}.window_hu},
                             NamedWindow{"Lung", {-1350, 150}},
                             NamedWindow{"Bone", {-500, 1300}},
                             NamedWindow{"Brain", {0, 80}},
                             NamedWindow{"Liver", {-15, 135}},
                             NamedWindow{"Everything", {-1000, 2000}}};

void draw_ct_window(glm::vec2& window_hu) {
    row("CT window", "Right drag on a slice changes it too.");
    const auto* chosen = std::ranges::find(presets, window_hu, &NamedWindow::window_hu);
    if (ImGui::BeginCombo("##preset", chosen == presets.end() ? "Your own" : chosen->name)) {
        for (const NamedWindow& preset : presets) {
            if (ImGui::Selectable(preset.name, &preset == chosen)) window_hu = preset.window_hu;
        }
        ImGui::EndCombo();
    }
    row("Level, width", "In HU.");
    double level = (window_hu.x + window_hu.y) / 2, width = window_hu.y - window_hu.x;
    ImGui::SetNextItemWidth(share_of_line(2));
    bool changed = drag_number("##level", level, 2, -5e4, 5e4, "%.4g");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    changed |= drag_number("##width", width, 2, 0.1, 5e4, "%.4g");
    if (changed) window_hu = {level - width / 2, level + width / 2};
}

void draw_crosshair(State& state) {
    SliceViews& views = state.views;
    const Grid& grid = state.study->grid();
    ImGui::SeparatorText("Crosshair");
    row("Place", "In patient mm: left, posterior, superior.");
    if (glm::dvec3 place_mm = views.crosshair_mm; drag_point("crosshair", place_mm, 0.5, max_distance_mm))
        views.move_crosshair(grid, place_mm);
    if (const std::optional<VoxelValues> voxel = state.engine->voxel_at(views.crosshair_mm)) {
        fact("Voxel", fmt::format("{:.4g} HU, density {:.3f}", voxel->hu, voxel->density));
        fact("Depth", reading_text(state, read_point(*state.study, state.shot, views.crosshair_mm)));
    }
    const glm::vec2 half(share_of_line(2), 0);
    if (ImGui::Button("Go to isocenter", half)) views.move_crosshair(grid, state.shot.isocenter_mm);
    ImGui::SameLine();
    if (ImGui::Button("Isocenter here", half)) state.shot.isocenter_mm = views.crosshair_mm;
    tooltip("Move the isocenter to the crosshair (I).");
}

} // namespace

void draw_slices_panel(State& state) {
    Wash& wash = state.views.wash;
    draw_ct_window(wash.window_hu);
    row("Depth wash", "How much of the depth's colour lies over the CT.");
    if (double percent = 100 * wash.opacity; drag_number("##opacity", percent, 0.5, 0, 100, "%.0f%%"))
        wash.opacity = static_cast<float>(percent / 100);
    row("Iso-depth lines");
    ImGui::Checkbox("##lines", &wash.has_lines);
    ImGui::SameLine();
    ImGui::TextDisabled("every %g mm", state.settings.display.line_interval_mm());
    tooltip("The interval of the contours, where those are on.");
    draw_crosshair(state);

    ImGui::SeparatorText("Depth volume");
    if (ImGui::Button("Save depth volume", {-1, 0})) state.wants_depth_volume = true;
    tooltip("Save this beam's depth to every voxel as NRRD, under a new name in the working folder (V).");
    paragraph("Drag the ring on a slice to move the isocenter. Hatching marks rays that come through the scan's edge.",
              theme::dim);
}

} // namespace raydepth::app
