#include "app/viewer/panels/marks.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

namespace raydepth::app {
namespace {

void draw_controls(State& state) {
    AngleTrial& trial = state.angle_trial;
    const glm::vec2 button(lines(6), 0);
    if (ImGui::Button(trial.is_running() ? "Cancel###measure" : "Measure###measure", button))
        trial.is_running() ? trial.cancel() : state.measure_angles();
    tooltip("Depth to the target or, with none, to the isocenter, from 72 gantry by 19 couch angles.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(button.x);
    choose("##statistic", state.angle_statistic);
    ImGui::SameLine();
    const std::optional<AngleTrial::Result>& result = trial.result();
    ImGui::BeginDisabled(!result);
    if (ImGui::Button("Export CSV", button) && result) state.save_csv(result->csv);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Close", button)) state.drawer = Drawer::closed;
    ImGui::SameLine();
    if (trial.is_running()) {
        ImGui::ProgressBar(trial.progress().fraction(), {-1, 0});
    } else if (result && !trial.is_of(state.study, state.shot)) {
        ImGui::TextColored(theme::bad, "Out of date: measure again.");
    } else if (result) {
        ImGui::TextDisabled("%.2f s. Click a cell to turn the beam.", result->ms / 1000);
    }
}

void draw_chart(State& state, const AngleTrial::Result& result) {
    const AngleMap& map = result.map;
    const glm::vec2 corner = ImGui::GetCursorScreenPos(), size = ImGui::GetContentRegionAvail();
    if (size.x < lines(14) || size.y < lines(7)) return;
    ImGui::InvisibleButton("chart", size);
    const AngleChart chart(map, state.angle_statistic, size * pixels_per_unit(), annotation_scale());
    draw_marks(chart.marks(result.calibration), corner);
    for (std::size_t cell = 0; cell < map.depths.size(); ++cell) {
        const Angles own = map.angles_of(cell), shown = state.shot.angles;
        if (std::abs(std::remainder(own.gantry_deg - shown.gantry_deg, 360)) >= 2.5 ||
            std::abs(std::remainder(own.couch_deg - shown.couch_deg, 360)) >= 5)
            continue;
        const Annotations::Box box = chart.box_of(cell);
        ImGui::GetWindowDrawList()->AddRect(corner + box.low / pixels_per_unit() - 1.0F,
                                            corner + box.high / pixels_per_unit() + 1.0F,
                                            ImGui::GetColorU32(theme::bad), 0, 0, lines(0.14F));
    }
    const std::optional<std::size_t> cell =
        chart.cell_at((glm::vec2(ImGui::GetMousePos()) - corner) * pixels_per_unit());
    if (!cell || !ImGui::IsItemHovered()) return;
    const Angles angles = map.angles_of(*cell);
    ImGui::SetTooltip("Gantry %g°, couch %g°\n%s", angles.gantry_deg, angles.couch_deg,
                      describe(map.depths[*cell]).c_str());
    if (ImGui::IsItemActive())
        state.shot.angles = {angles.gantry_deg, glm::mod(angles.couch_deg, 360.0), state.shot.angles.collimator_deg};
}

} // namespace

void draw_angle_panel(State& state) {
    draw_controls(state);
    if (const std::optional<AngleTrial::Result>& result = state.angle_trial.result()) draw_chart(state, *result);
}

} // namespace raydepth::app
