#include "app/viewer/panels/interface.hpp"

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

namespace raydepth::app {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

template <class Draw>
void region(const char* name, const Area& area, ImGuiWindowFlags flags, Draw draw) {
    if (area.empty()) return;
    ImGui::SetNextWindowPos(area.corner);
    ImGui::SetNextWindowSize(area.size);
    flags |= ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
             ImGuiWindowFlags_NoBringToFrontOnFocus;
    if (ImGui::Begin(name, nullptr, flags)) draw();
    ImGui::End();
}

template <class Draw>
void in_pane(const WindowLayout& layout, std::size_t pane, Draw draw) {
    region(names_of<Pane>.at(pane), layout.panes.at(pane), fixed | ImGuiWindowFlags_NoBackground, draw);
}

void draw_tools(State& state) {
    const glm::vec2 half(share_of_line(2), 0);
    if (ImGui::Button("Ray probe", half)) state.toggle(Drawer::probe);
    tooltip("Plot HU, density and depth along a ray (P). Click a pixel to choose it.");
    ImGui::SameLine();
    if (ImGui::Button("Angle map", half)) state.toggle(Drawer::angles);
    tooltip("Depth to the target or the isocenter, over gantry and couch (A).");
    paragraph(
        "Drag to orbit, Shift-drag to pan, right-drag to window. Wheel zooms. M maximises a view. H hides the panels.",
        theme::dim);
}

} // namespace

Interface::Viewports Interface::lay_out(State& state, glm::ivec2 framebuffer_size) {
    layout_ = WindowLayout(state, panels_hidden_);
    Viewports viewports{};
    for (std::size_t pane = 0; pane < viewports.size(); ++pane)
        viewports.at(pane) = layout_.panes.at(pane).viewport(framebuffer_size);
    if (!layout_.panes[0].empty()) state.resize(viewports[0].size);
    for (std::size_t view = 0; view < slice_views_.size(); ++view)
        state.views.sizes.at(view) = viewports.at(view + 1).size;
    return viewports;
}

void Interface::take_input(State& state) {
    take_keys(state);
    if (!state.engine) return;
    in_pane(layout_, 0, [&] { main_view_.take_mouse(state); });
    for (std::size_t view = 0; view < slice_views_.size(); ++view)
        in_pane(layout_, view + 1, [&] { slice_views_.at(view).take_mouse(state); });
}

void Interface::draw_right_column(State& state) {
    if (!state.engine || !ImGui::BeginTabBar("right")) return;
    tab("Launch", state.wants_sweep_tab, [&] {
        ImGui::Dummy({0, 0});
        draw_launch_panel(state);
        draw_calibration_panel(state, files_);
    });
    tab("Slices", false, [&] { draw_slices_panel(state); });
    const StudyRequest& request = state.study->request();
    const bool is_first = !std::exchange(has_drawn_tabs_, true);
    tab("Plan", is_first && !state.study->compares() && (state.study->beam() || !request.target.empty()),
        [&] { draw_plan_panel(state, files_); });
    tab("Compare", is_first && state.study->compares(), [&] { draw_compare_panel(state, files_); });
    ImGui::EndTabBar();
}

void Interface::draw(State& state) {
    region("Settings", layout_.left, 0, [&] {
        draw_volume_panel(state, files_);
        if (!state.engine) return;
        draw_beam_panel(state);
        draw_display_panel(state);
        draw_tools(state);
    });
    region("Right", layout_.right, 0, [&] { draw_right_column(state); });
    in_pane(layout_, 0, [&] { main_view_.draw(state); });
    for (std::size_t view = 0; state.engine && view < slice_views_.size(); ++view)
        in_pane(layout_, view + 1, [&] { slice_views_.at(view).draw(state); });
    region("Drawer", layout_.drawer, fixed,
           [&] { state.drawer == Drawer::angles ? draw_angle_panel(state) : draw_probe_panel(state); });
    region("Status", layout_.status, fixed, [&] { draw_status_bar(state); });

    if (state.loader.is_slow()) draw_progress(state.loader, layout_.middle.corner + layout_.middle.size / 2.0F);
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
    if (state.trial.is_running() || state.voxel_trial.blocks_left() > 0) return "Timing blocks - raydepth";
    if (state.angle_trial.is_running()) return "Measuring angles - raydepth";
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
    if (pressed(ImGuiKey_V)) state.wants_depth_volume = true;
    if (pressed(ImGuiKey_P)) state.toggle(Drawer::probe);
    if (pressed(ImGuiKey_A)) state.toggle(Drawer::angles);
    if (pressed(ImGuiKey_I)) state.shot.isocenter_mm = state.views.crosshair_mm;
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
