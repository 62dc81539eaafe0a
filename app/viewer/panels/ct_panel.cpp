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

void draw_ct_panel(State& state, FileDialog& files) {
    const Volume& volume = state.engine->volume();
    const glm::ivec3 size = volume.grid.size;
    const glm::dvec3 spacing = volume.grid.spacing_mm();
    // Its name is in the title bar alone, and so in no screenshot: folders are named after patients.
    fact("Format", volume.format);
    fact("Voxels", fmt::format("{} × {} × {}", size.x, size.y, size.z));
    fact("Spacing", fmt::format("{:.3g} × {:.3g} × {:.3g} mm", spacing.x, spacing.y, spacing.z));
    fact("Values", fmt::format("{:.5g} to {:.5g}", state.engine->values().lowest, state.engine->values().highest));
    if (state.settings.display.uncalibrated) draw_guess(state);
    for (const std::string& note : state.engine->notes()) paragraph("Note: " + note + ".", theme::caution);
    draw_calibration_panel(state, files);
}

} // namespace raydepth::app
