#include "app/viewer/panels/interface.hpp"

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace raydepth::app {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

template <class Draw>
void region(const char* name, glm::vec2 corner, glm::vec2 size, ImGuiWindowFlags flags, Draw draw) {
    if (size.x <= 0 || size.y <= 0) return;
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    flags |= ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
             ImGuiWindowFlags_NoBringToFrontOnFocus;
    if (ImGui::Begin(name, nullptr, flags)) draw();
    ImGui::End();
}

void draw_controls_help() {
    ImGui::SeparatorText("Controls");
    paragraph("Drag to orbit, Shift-drag to pan, right-drag to window. Wheel zooms. H hides the panels.", theme::dim);
}

} // namespace

renderer::Viewport Interface::lay_out(State& state, glm::ivec2 framebuffer_size) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool has_columns = !panels_hidden_ && io.DisplaySize.x >= lines(52);
    column_width_ = has_columns ? std::round(lines(19.5F)) : 0;
    bar_height_ = io.DisplaySize.y >= lines(8) ? std::round(lines(1.9F)) : 0;
    const glm::ivec2 corner(glm::round(glm::vec2(column_width_, bar_height_) * glm::vec2(io.DisplayFramebufferScale)));
    const glm::ivec2 size = glm::clamp(framebuffer_size - corner * glm::ivec2(2, 1), 1, max_image_side);
    state.resize(size);
    return {corner, size};
}

template <class Draw>
void Interface::in_picture(Draw draw) const {
    const glm::vec2 size = glm::vec2(ImGui::GetIO().DisplaySize) - glm::vec2(2 * column_width_, bar_height_);
    region("Picture", {column_width_, 0}, size, fixed | ImGuiWindowFlags_NoBackground, draw);
}

void Interface::take_input(State& state) {
    take_keys(state);
    if (state.engine) in_picture([&] { main_view_.take_mouse(state); });
}

void Interface::draw(State& state) {
    const glm::vec2 window = ImGui::GetIO().DisplaySize;
    const glm::vec2 column(column_width_, window.y - bar_height_);

    region("Settings", {0, 0}, column, 0, [&] {
        draw_volume_panel(state, files_);
        if (!state.engine) return;
        draw_beam_panel(state);
        draw_display_panel(state);
        draw_controls_help();
    });
    region("Launch", {window.x - column.x, 0}, column, 0, [&] {
        if (!state.engine) return;
        draw_launch_panel(state);
        draw_calibration_panel(state, files_);
    });
    in_picture([&] { main_view_.draw(state); });
    region("Status", {0, column.y}, {window.x, bar_height_}, fixed, [&] { draw_status_bar(state); });

    if (files_.is_open()) {
        files_.draw();
    } else {
        load_dialog_.draw(state);
    }
}

std::string Interface::title(const State& state) const {
    // A task bar should show that a slow load has stopped for an answer.
    if (state.failed_load)
        return state.failed_load->failure_as<io::ChoiceNeeded>() ? "A question - raydepth"
                                                                 : "A file could not be opened - raydepth";
    if (state.trial.is_running()) return "Timing blocks - raydepth";
    if (files_.is_open() && ImGui::GetIO().WantTextInput) return "Open - raydepth";
    return state.engine ? fmt::format("{} - {} - raydepth", state.input_name(), state.engine->calibration().name())
                        : "raydepth";
}

void Interface::take_keys(State& state) {
    const ImGuiIO& io = ImGui::GetIO();
    const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key, false); };
    if (io.KeyCtrl && pressed(ImGuiKey_Q)) wants_to_quit_ = true;
    if (io.WantTextInput || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup)) return;
    if (pressed(ImGuiKey_O)) ask_for_volume(state, files_);
    if (pressed(ImGuiKey_H)) panels_hidden_ = !panels_hidden_;
    if (!state.engine) return;

    for (int side = 0; side < std::ssize(names_of<Side>); ++side) {
        if (pressed(static_cast<ImGuiKey>(ImGuiKey_1 + side)) ||
            pressed(static_cast<ImGuiKey>(ImGuiKey_Keypad1 + side))) {
            state.look_from(static_cast<Side>(side));
        }
    }
    if (pressed(ImGuiKey_R)) state.reset_view();
    if (pressed(ImGuiKey_F)) state.fit_window();
    if (pressed(ImGuiKey_C)) toggle_contours(state.settings.display);
    if (pressed(ImGuiKey_S)) state.wants_screenshot = true;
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

} // namespace raydepth::app
