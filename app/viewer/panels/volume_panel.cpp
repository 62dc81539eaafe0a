#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

namespace raydepth::app {
namespace {

void draw_calibration_choice(State& state, FileDialog& files) {
    row("Calibration", "The table that turns HU into density. The built-in ones are generic, not your scanner's.");
    if (!ImGui::BeginCombo("##calibration", state.engine->calibration().name().c_str())) return;
    for (const char* name : built_in_calibrations) {
        if (ImGui::Selectable(name, state.settings.calibration == name)) state.calibrate(name);
    }
    if (ImGui::Selectable("From a file...")) {
        files.ask(FileDialog::Wanted::table, [&state](const std::string& path) { state.calibrate(path); });
    }
    ImGui::EndCombo();
}

} // namespace

void ask_for_volume(State& state, FileDialog& files) {
    files.ask(FileDialog::Wanted::volume, [&state](const std::string& path) { state.open({path}); });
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
    draw_calibration_choice(state, files);
    for (const std::string& note : state.engine->notes()) paragraph("Note: " + note + ".", theme::caution);
}

} // namespace raydepth::app
