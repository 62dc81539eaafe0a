#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

namespace raydepth::app {
namespace {

void draw_change(const State& state, const Change& change) {
    ImGui::SeparatorText("Change in this view");
    ImGui::BeginDisabled(!state.findings.has_figures());
    fact("Rays", fmt::format("{:.0f} through the patient", change.stats.count));
    if (change.stats.count > 0) {
        draw_stats(change.stats);
        fact("Over 3 mm", fmt::format("{:.1f}% of them", 100 * change.share_notable()));
    }
    if (change.masked > 0) fact("Masked", fmt::format("{} more, grey, meet the edge of a scan", change.masked));
    ImGui::EndDisabled();
}

} // namespace

void draw_compare_panel(State& state, FileDialog& files) {
    StudyRequest& request = state.settings.study;
    paragraph("Shows the depth in another CT minus that in this one, at the same places in the room. A shift with no "
              "other CT "
              "shows what a set-up error would do.",
              theme::dim);
    if (ImGui::Button(request.other.empty() ? "Compare with a CT..." : "Compare with another CT...", {-1, 0})) {
        files.ask_for_volume("Compare with a CT", [&state](const std::string& path) {
            state.settings.study.other = path;
            state.settings.study.other_series.clear();
            state.settings.study.shift_mm.reset();
            state.revise();
        });
    }
    row("Shift", "Moves the other CT, or the patient, in mm: left, posterior, superior.");
    if (glm::dvec3 shift_mm = request.shift_mm.value_or(glm::dvec3(0));
        drag_point("shift", shift_mm, 0.05, max_shift_mm)) {
        request.shift_mm = shift_mm;
        state.revise();
    }
    if (!state.study->compares()) return;
    if (ImGui::Button("Stop comparing", {-1, 0})) {
        request.other = request.other_series = "";
        request.shift_mm.reset();
        state.revise();
    }
    if (const std::optional<Change>& change = state.findings.change()) draw_change(state, *change);
    for (const std::string& note : state.study->notes()) paragraph("Note: " + note + ".", theme::caution);
}

} // namespace raydepth::app
