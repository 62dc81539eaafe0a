#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"

namespace raydepth::app {
namespace {

bool tool(const char* label, std::string_view help, bool is_on = false) {
    const bool is_pressed = toggle_button(label, is_on, 0);
    tooltip(help);
    ImGui::SameLine();
    return is_pressed;
}

void gap() {
    ImGui::SameLine(0, lines(1.4F));
}

void draw_modes(State& state) {
    constexpr std::array labels{"Depth", "Radiograph", "MIP", "Volume", "Surface"};
    constexpr std::array helps{"Millimetres of water along each ray", "The attenuation of photons of one energy",
                               "The greatest HU along each ray", "Tissues as shaded, partly clear colours",
                               "The first crossing of an HU level"};
    for (std::size_t mode = 0; mode < labels.size(); ++mode) {
        if (tool(labels.at(mode), fmt::format("{} (Ctrl+{}).", helps.at(mode), mode + 1),
                 state.shot.look.mode == static_cast<Mode>(mode)))
            state.choose_mode(static_cast<Mode>(mode));
    }
}

} // namespace

void draw_toolbar(State& state, FileDialog& files) {
    ImGui::SetCursorPosY(lines(0.45F));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, glm::vec2(lines(0.7F), lines(0.4F)));
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, lines(0.2F));
    if (tool("Open...", "Open a CT (O), or drop one on the window.")) ask_for_volume(state, files);
    ImGui::BeginDisabled(!state.engine);
    gap();
    draw_modes(state);
    // The keys still reach what a narrow window has no room for.
    if (ImGui::GetWindowWidth() > lines(64)) {
        gap();
        if (tool("Ray probe", "Plot HU, density and depth along a ray (P). Click a pixel to choose it.",
                 state.drawer == Drawer::probe))
            state.toggle(Drawer::probe);
        if (tool("Angle map", "Depth to the target or the isocenter, over gantry and couch (A).",
                 state.drawer == Drawer::angles))
            state.toggle(Drawer::angles);
    }
    ImGui::SameLine(ImGui::GetWindowWidth() - lines(panel_lines - 0.95F));
    if (tool("Save",
             "Save the picture as PNG and its values as MetaImage, under a new name in the working folder (S)."))
        state.wants_screenshot = true;
    if (tool("Export...", "Save it at any size, under a name of your own (E).")) state.dialog = Dialog::export_image;
    if (tool("Copy command", "Copy the command that saves this picture (Ctrl+C).")) copy_command(state);
    ImGui::EndDisabled();
    if (tool("Help", "The mouse and the keys (F1).")) state.dialog = Dialog::shortcuts;
    ImGui::PopStyleVar(2);
}

void copy_command(State& state) {
    ImGui::SetClipboardText(state.command().c_str());
    state.say("The command is on the clipboard. It holds the CT's path.");
}

} // namespace raydepth::app
