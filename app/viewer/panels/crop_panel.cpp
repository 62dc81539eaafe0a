#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <glm/gtx/component_wise.hpp>

namespace raydepth::app {

void draw_crop_panel(State& state) {
    constexpr std::array<std::array<const char*, 2>, 3> sides{{{"Right", "Left"}, {"Front", "Back"}, {"Feet", "Head"}}};
    paragraph("Bring a face in to take away the couch, or to look inside. What is outside the box is gone from every "
              "mode and every depth.",
              theme::dim);
    const Grid& grid = state.study->grid();
    const Crop widest = widest_crop(grid);
    Crop crop = state.settings.study.crop.value_or(Crop{});
    for (int axis = 0; axis < 3; ++axis) {
        const double first = std::floor(widest.low_mm[axis]), last = std::ceil(widest.high_mm[axis]);
        // The faces stay a voxel apart, so that the box is never empty.
        const double gap_mm = std::ceil(glm::compMax(grid.spacing_mm())) + 1;
        double low = std::max(crop.low_mm[axis], first), high = std::min(crop.high_mm[axis], last);
        ImGui::PushID(axis);
        row(sides.at(axis)[0], "In patient mm. Ctrl+click to type.");
        if (slide_number("##low", low, first, last, "%.0f mm")) {
            low = std::min(low, high - gap_mm);
            crop.low_mm[axis] = low <= first ? -HUGE_VAL : low;
        }
        row(sides.at(axis)[1], "In patient mm. Ctrl+click to type.");
        if (slide_number("##high", high, first, last, "%.0f mm")) {
            high = std::max(high, low + gap_mm);
            crop.high_mm[axis] = high >= last ? HUGE_VAL : high;
        }
        ImGui::PopID();
    }
    ImGui::BeginDisabled(crop == Crop{});
    if (ImGui::Button("Keep everything", {-1, 0})) crop = {};
    ImGui::EndDisabled();
    if (crop == state.settings.study.crop.value_or(Crop{})) return;
    state.settings.study.crop = crop == Crop{} ? std::nullopt : std::optional(crop);
    state.is_revision_due = true;
}

} // namespace raydepth::app
