#include "app/viewer/panels/export_dialog.hpp"

#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "io/text.hpp"

#include <glm/common.hpp>
#include <imgui_stdlib.h>

namespace raydepth::app {
namespace {

void draw_size(State& state) {
    glm::ivec2& size = state.preferences.export_size;
    row("Size", "In pixels. Across its shorter side the picture takes in what the window does.");
    ImGui::InputInt2("##size", &size.x);
    row("");
    const glm::vec2 third(share_of_line(3), 0);
    for (const auto& [label, times] : {std::pair{"As on screen", 1}, {"2 × that", 2}, {"4 × that", 4}}) {
        if (times > 1) ImGui::SameLine();
        if (ImGui::Button(label, third)) size = times * state.shot.size;
    }
    size = glm::clamp(size, 1, max_image_side);
}

} // namespace

std::optional<Export> ExportDialog::checked(const State& state) {
    try {
        Export wanted{io::typed_path(name_), state.preferences.export_size, annotated_};
        io::check_map_path(wanted.path, io::look_to_save(state.shot.look, wanted.path).quantity());
        state.study->request().refuse_to_replace(wanted.path);
        problem_.clear();
        return wanted;
    } catch (const std::exception& error) {
        problem_ = io::printable(error.what());
        return std::nullopt;
    }
}

void ExportDialog::draw(State& state) {
    if (!begin_dialog("Export", 30)) return;
    row("File", "Its ending picks the format.");
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
        annotated_ = state.settings.display.annotated;
        problem_.clear();
    }
    const bool is_entered =
        ImGui::InputText("##name", &name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    draw_size(state);
    row("Annotations", "The colour bar, letters, scale bar, caption and outlines.");
    ImGui::Checkbox("##annotations", &annotated_);
    paragraph(state.shot.look.mode == Mode::volume
                  ? "A shaded volume is saved as .png."
                  : ".png is the picture. .mha, .nrrd, .nii, .nii.gz, .tif and .npy hold its values.",
              theme::dim);

    std::error_code absent;
    const bool replaces = std::filesystem::is_regular_file(io::typed_path(name_), absent);
    // Enter alone never replaces a file.
    const bool is_confirmed =
        ImGui::Button(replaces ? "Replace###save" : "Save###save", {lines(6), 0}) || (is_entered && !replaces);
    if (is_confirmed) state.wanted_export = checked(state);
    ImGui::SameLine();
    if (dismiss_button("Cancel") || (is_confirmed && state.wanted_export)) {
        state.dialog = Dialog::none;
        ImGui::CloseCurrentPopup();
    }
    if (replaces) paragraph("There is a file of that name already.", theme::caution);
    if (!problem_.empty()) paragraph(problem_, theme::bad);
    ImGui::EndPopup();
}

} // namespace raydepth::app
