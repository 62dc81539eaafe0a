// What the keys do, and the sheet that says so.

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <algorithm>

namespace raydepth::app {
namespace {

using Line = std::pair<const char*, const char*>;

constexpr auto mouse_lines = std::to_array<Line>({{"Drag", "Orbit. On a slice, move the crosshair"},
                                                  {"Shift+drag", "Pan, as the middle button does"},
                                                  {"Right drag", "The window, or what is solid"},
                                                  {"Wheel", "Zoom. On a slice, step; with Ctrl, zoom"},
                                                  {"Click", "Probe that ray"}});
constexpr auto view_lines = std::to_array<Line>({{"Ctrl+1 to 5", "Choose the mode"},
                                                 {"1 to 6", "From the front, back, left, right, top, feet"},
                                                 {"R", "Reset the view"},
                                                 {"F", "Fit the window"},
                                                 {"C", "Contours"},
                                                 {"I", "Move the isocenter to the crosshair"},
                                                 {"M", "Maximise the view under the mouse"},
                                                 {"P, A", "The ray probe, the angle map"}});
constexpr auto launch_lines = std::to_array<Line>({{"Left, Right", "Halve or double the block's x"},
                                                   {"Down, Up", "The same for its y"},
                                                   {"Space", "Render continuously"},
                                                   {"B", "Time every block shape"},
                                                   {"G", "Draw the blocks, or their cost"}});
constexpr auto program_lines = std::to_array<Line>({{"O", "Open a CT"},
                                                    {"S", "Save the picture and its values"},
                                                    {"E", "Export at any size"},
                                                    {"V", "Save the depth volume"},
                                                    {"Ctrl+C", "Copy the picture's command"},
                                                    {"H", "Hide the panels"},
                                                    {"Ctrl and +, -", "Larger or smaller text"},
                                                    {"Ctrl+Q", "Quit"}});

bool pressed(int key) {
    return ImGui::IsKeyPressed(static_cast<ImGuiKey>(key), false);
}

template <class Enum, class Choose>
void take_digits(Choose choose) {
    for (int at = 0; at < std::ssize(names_of<Enum>); ++at) {
        if (pressed(ImGuiKey_1 + at) || pressed(ImGuiKey_Keypad1 + at)) choose(static_cast<Enum>(at));
    }
}

void take_control_keys(State& state) {
    float& zoom = state.preferences.zoom;
    if (pressed(ImGuiKey_Equal) || pressed(ImGuiKey_KeypadAdd)) zoom = std::min(zoom + 0.125F, most_zoom);
    if (pressed(ImGuiKey_Minus) || pressed(ImGuiKey_KeypadSubtract)) zoom = std::max(zoom - 0.125F, least_zoom);
    if (!state.engine) return;
    take_digits<Mode>([&](Mode mode) { state.choose_mode(mode); });
    if (pressed(ImGuiKey_C)) copy_command(state);
}

void take_launch_keys(State& state) {
    if (pressed(ImGuiKey_B)) state.sweep_blocks();
    if (pressed(ImGuiKey_G))
        state.overlay_kind =
            static_cast<Overlay>((static_cast<int>(state.overlay_kind) + 1) % names_of<Overlay>.size());
    if (pressed(ImGuiKey_Space)) state.continuous = !state.continuous;
    if (pressed(ImGuiKey_LeftArrow)) step_block(state, {-1, 0});
    if (pressed(ImGuiKey_RightArrow)) step_block(state, {1, 0});
    if (pressed(ImGuiKey_DownArrow)) step_block(state, {0, -1});
    if (pressed(ImGuiKey_UpArrow)) step_block(state, {0, 1});
}

void draw_lines(const char* heading, std::span<const Line> all) {
    ImGui::SeparatorText(heading);
    const float left = ImGui::GetCursorPosX();
    for (const auto& [keys, action] : all) {
        ImGui::TextColored(theme::accent, "%s", keys);
        ImGui::SameLine();
        ImGui::SetCursorPosX(left + lines(5.8F));
        ImGui::TextUnformatted(action);
    }
}

} // namespace

void take_keys(State& state, FileDialog& files) {
    const ImGuiIO& io = ImGui::GetIO();
    // After a slow frame, Ctrl may be up again by the time that its chord is seen.
    const bool with_control =
        io.KeyCtrl || ImGui::IsKeyReleased(ImGuiKey_LeftCtrl) || ImGui::IsKeyReleased(ImGuiKey_RightCtrl);
    if (with_control && pressed(ImGuiKey_Q)) state.wants_to_quit = true;
    if (io.WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
    if (pressed(ImGuiKey_O)) ask_for_volume(state, files);
    if (state.engine && pressed(ImGuiKey_S)) state.wants_screenshot = true;
    if (with_control) {
        take_control_keys(state);
        return;
    }
    if (pressed(ImGuiKey_F1)) state.dialog = Dialog::shortcuts;
    if (pressed(ImGuiKey_H)) state.panels_hidden = !state.panels_hidden;
    if (pressed(ImGuiKey_Escape)) state.say("");
    if (!state.engine) return;

    take_digits<Side>([&](Side side) { state.look_from(side); });
    if (pressed(ImGuiKey_R)) state.reset_view();
    if (pressed(ImGuiKey_F)) state.fit_window();
    if (pressed(ImGuiKey_C)) toggle_contours(state.settings.display);
    if (pressed(ImGuiKey_E)) state.dialog = Dialog::export_image;
    if (pressed(ImGuiKey_V)) state.wants_depth_volume = true;
    if (pressed(ImGuiKey_P)) state.toggle(Drawer::probe);
    if (pressed(ImGuiKey_A)) state.toggle(Drawer::angles);
    if (pressed(ImGuiKey_I)) state.shot.isocenter_mm = state.views.crosshair_mm;
    take_launch_keys(state);
}

void draw_shortcuts(State& state) {
    if (!begin_dialog("The mouse and the keys", 50)) return;
    if (ImGui::BeginTable("sheet", 2)) {
        ImGui::TableNextColumn();
        draw_lines("Mouse", mouse_lines);
        draw_lines("View", view_lines);
        ImGui::TableNextColumn();
        draw_lines("Launch", launch_lines);
        draw_lines("Program", program_lines);
        ImGui::EndTable();
    }
    if (dismiss_button("Close")) {
        state.dialog = Dialog::none;
        ImGui::CloseCurrentPopup();
    }
    ImGui::SameLine();
    ImGui::TextDisabled("raydepth " RAYDEPTH_VERSION " is for research and teaching. It is not a medical device.");
    ImGui::EndPopup();
}

} // namespace raydepth::app
