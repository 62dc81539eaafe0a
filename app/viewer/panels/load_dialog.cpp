#include "app/viewer/panels/load_dialog.hpp"

#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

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

/// Returns the input to try next, once the user has given one.
std::optional<io::Input> explain(const LoadResult& failed) {
    try {
        std::rethrow_exception(failed.failure);
    } catch (const io::SeriesChoiceNeeded& problem) {
        return ask_for_series(failed.load.input, problem);
    } catch (const io::MissingSlices& problem) {
        return offer_to_fill(failed.load.input, problem);
    } catch (const std::exception& error) {
        paragraph(error.what(), theme::bad);
        return std::nullopt;
    }
}

} // namespace

bool has_remedy(const LoadResult& failed) {
    try {
        std::rethrow_exception(failed.failure);
    } catch (const io::ChoiceNeeded&) {
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

void draw_load_dialog(State& state) {
    if (!state.failed_load) return;
    const bool can_go_on = has_remedy(*state.failed_load);
    if (!begin_dialog(can_go_on ? "Before this opens###load" : "This could not be opened###load", 38)) return;
    const std::optional<io::Input> answer = explain(*state.failed_load);
    if (dismiss_button(can_go_on ? "Cancel" : "Close") || answer) {
        ImGui::CloseCurrentPopup();
        state.failed_load.reset();
        if (answer) state.open(*answer);
    }
    ImGui::EndPopup();
}

} // namespace raydepth::app
