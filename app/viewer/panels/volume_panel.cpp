#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

namespace raydepth::app {
namespace {

void draw_guess(State& state) {
    paragraph("Uncalibrated: the values are not HU. The picture uses this guess, HU = slope × value + intercept.",
              theme::bad);
    Rescale& rescale = state.typed_rescale;
    row("Slope");
    drag_number("##slope", rescale.slope, 0.01, 1e-9, 1e9, "%g");
    row("Intercept");
    drag_number("##intercept", rescale.intercept, 1, -1e9, 1e9, "%g");
    if (!ImGui::Button("Accept", {-1, 0})) return;
    io::Input input = state.study->request().input;
    if (std::exchange(input.rescale, rescale) == rescale) {
        state.settings.display.uncalibrated = false;
    } else {
        state.open(input);
    }
}

} // namespace

void ask_for_volume(State& state, FileDialog& files) {
    files.ask_for_volume("Open a CT", [&state](const std::string& path) { state.open({path}); });
}

void draw_volume_panel(State& state, FileDialog& files) {
    const glm::vec2 half(share_of_line(2), lines(1.9F));
    if (ImGui::Button("Open...", half)) ask_for_volume(state, files);
    tooltip("Open a CT (O), or drop one on the window.");
    ImGui::SameLine();
    ImGui::BeginDisabled(!state.engine);
    if (ImGui::Button("Screenshot", half)) state.wants_screenshot = true;
    tooltip("Save the picture as PNG and its depths as MetaImage, under a new name in the working folder (S).");
    ImGui::EndDisabled();
    if (!state.engine) return;

    const Volume& volume = state.engine->volume();
    const glm::ivec3 size = volume.grid.size;
    const glm::dvec3 spacing = volume.grid.spacing_mm();
    ImGui::SeparatorText("Volume");
    fact("Name", state.input_name());
    fact("Voxels", fmt::format("{} × {} × {}", size.x, size.y, size.z));
    fact("Spacing", fmt::format("{:.3g} × {:.3g} × {:.3g} mm", spacing.x, spacing.y, spacing.z));
    if (state.settings.display.uncalibrated) draw_guess(state);
    for (const std::string& note : state.engine->notes()) paragraph("Note: " + note + ".", theme::caution);
}

} // namespace raydepth::app
