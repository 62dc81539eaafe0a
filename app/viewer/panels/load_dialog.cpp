#include "app/viewer/panels/load_dialog.hpp"

#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <glm/common.hpp>

namespace raydepth::app {
namespace {

std::optional<io::Input> ask_for_series(io::Input input, const io::SeriesChoiceNeeded& problem) {
    paragraph("There are several volumes here. Choose one:");
    bool chosen = false;
    for (int index = 0; index < std::ssize(problem.series); ++index) {
        const auto& [id, description, size] = problem.series[index];
        if (text_choice(index,
                        fmt::format("Series {}     {} × {} × {}     {}", id, size.x, size.y, size.z, description))) {
            input.series = id;
            chosen = true;
        }
    }
    ImGui::Spacing();
    return chosen ? std::optional(input) : std::nullopt;
}

std::optional<io::Input> offer_to_fill(io::Input input, const io::MissingSlices& problem) {
    paragraph(problem.what());
    input.fill_gaps = ImGui::Button("Interpolate across the gaps");
    ImGui::SameLine();
    return input.fill_gaps ? std::optional(input) : std::nullopt;
}

/// Returns whether the comparison has been started again, with a shift.
bool ask_for_shift(State& state, LoadResult& failed) {
    const std::optional<FramesDiffer> problem = failed.failure_as<FramesDiffer>();
    if (!problem) return false;
    std::optional<glm::dvec3>& shift_mm = failed.load.request.shift_mm;
    if (!shift_mm) shift_mm = glm::clamp(problem->centres_apart_mm, -max_shift_mm, max_shift_mm);
    row("Shift");
    drag_point("shift", *shift_mm, 0.1, max_shift_mm);
    const bool is_pressed = ImGui::Button("Compare with this shift");
    ImGui::SameLine();
    if (!is_pressed) return false;
    state.settings.study = failed.load.request;
    state.revise();
    return true;
}

} // namespace

void draw_progress(Loader& loader, glm::vec2 centre) {
    const glm::vec2 size(lines(20), 0);
    ImGui::SetNextWindowPos(centre, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(size);
    ImGui::Begin("Loading", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    paragraph(loader.progress().stage());
    // A negative fraction is ImGui's bar for a step of unknown length.
    const float fraction = loader.progress().fraction();
    ImGui::ProgressBar(fraction > 0 ? fraction : -static_cast<float>(ImGui::GetTime()), {-1, lines(0.4F)}, "");
    if (ImGui::Button("Cancel")) loader.cancel();
    ImGui::End();
}

std::optional<io::Input> LoadDialog::ask(const LoadResult& failed) {
    const io::Input& input = failed.load.request.input;
    if (const auto problem = failed.failure_as<io::SeriesChoiceNeeded>()) return ask_for_series(input, *problem);
    if (const auto problem = failed.failure_as<io::MissingSlices>()) return offer_to_fill(input, *problem);
    if (failed.failure_as<io::RawFormatNeeded>()) return (raw_form_ ? *raw_form_ : raw_form_.emplace(input)).draw();
    const auto error = failed.failure_as<std::runtime_error>();
    paragraph(error ? error->what() : "There is not enough memory.",
              failed.failure_as<FramesDiffer>() ? theme::caution : theme::bad);
    return std::nullopt;
}

void LoadDialog::draw(State& state) {
    // Not in the frame that closes the dialog, which still draws its preview.
    if (!state.failed_load) {
        raw_form_.reset();
        return;
    }
    const bool can_go_on = state.failed_load->failure_as<io::ChoiceNeeded>().has_value();
    if (!begin_dialog(can_go_on ? "Before this opens###load" : "This could not be opened###load", 38)) return;
    const std::optional<io::Input> answer = ask(*state.failed_load);
    const bool is_shifted = ask_for_shift(state, *state.failed_load);
    if (dismiss_button(can_go_on ? "Cancel" : "Close") || answer || is_shifted) {
        ImGui::CloseCurrentPopup();
        state.failed_load.reset();
        if (answer) state.open(*answer);
    }
    ImGui::EndPopup();
}

} // namespace raydepth::app
