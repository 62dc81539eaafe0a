#include "app/viewer/panels/interface.hpp"

#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "io/text.hpp"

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

void draw_page_buttons(State& state) {
    constexpr std::size_t in_a_row = 4;
    constexpr std::array helps{"The block's shape, and what it does to the frame time.",
                               "The settings of this mode, and its colours.",
                               "The source and the rays.",
                               "The volume, and how its HU become densities.",
                               "The three slices, and the depth volume.",
                               "Take away the couch, or look inside.",
                               "Beams, targets and structures.",
                               "The change in depth from another CT, or from a shift."};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, glm::vec2(lines(0.2F)));
    const float width = share_of_line(in_a_row);
    for (std::size_t at = 0; at < names_of<Page>.size(); ++at) {
        if (at % in_a_row > 0) ImGui::SameLine();
        const auto page = static_cast<Page>(at);
        if (toggle_button(name_of(page), state.page == page, width)) state.page = state.preferences.page = page;
        if (state.page != page) tooltip(helps.at(at));
    }
    ImGui::PopStyleVar();
    ImGui::Dummy({0, lines(0.3F)});
}

/// It stays until it is dismissed, but keeps nobody from working.
void draw_error(State& state, const Area& views) {
    ImGui::SetNextWindowPos(views.corner + glm::vec2(views.size.x / 2, lines(1)), ImGuiCond_Always, {0.5F, 0});
    ImGui::SetNextWindowSize({std::min(lines(36), views.size.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, lines(0.4F));
    if (ImGui::Begin("Error", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
        paragraph(io::printable(state.message), theme::bad);
        if (ImGui::Button("Dismiss")) state.say("");
    }
    ImGui::End();
    ImGui::PopStyleVar();
}

} // namespace

Interface::Viewports Interface::lay_out(State& state, glm::ivec2 framebuffer_size) {
    layout_ = WindowLayout(state);
    Viewports viewports{};
    for (std::size_t pane = 0; pane < viewports.size(); ++pane)
        viewports.at(pane) = layout_.panes.at(pane).viewport(framebuffer_size);
    if (!layout_.panes[0].empty()) state.shot = state.shot.resized(viewports[0].size);
    for (std::size_t view = 0; view < slice_views_.size(); ++view)
        state.views.sizes.at(view) = viewports.at(view + 1).size;
    return viewports;
}

void Interface::take_input(State& state) {
    take_keys(state, files_);
    if (!state.engine) return;
    in_pane(layout_, 0, [&] { main_view_.take_mouse(state); });
    for (std::size_t view = 0; view < slice_views_.size(); ++view)
        in_pane(layout_, view + 1, [&] { slice_views_.at(view).take_mouse(state); });
}

void Interface::draw_page(State& state) {
    draw_page_buttons(state);
    ImGui::BeginChild(name_of(state.page));
    switch (state.page) {
    case Page::launch: draw_launch_panel(state); break;
    case Page::picture: draw_picture_panel(state, transfer_editor_); break;
    case Page::beam: draw_beam_panel(state); break;
    case Page::ct: draw_ct_panel(state, files_); break;
    case Page::slices: draw_slices_panel(state); break;
    case Page::crop: draw_crop_panel(state); break;
    case Page::plan: draw_plan_panel(state, files_); break;
    case Page::compare: draw_compare_panel(state, files_); break;
    }
    ImGui::EndChild();
}

void Interface::draw_dialog(State& state) {
    if (files_.is_open()) {
        files_.draw();
    } else if (state.dialog == Dialog::export_image) {
        export_dialog_.draw(state);
    } else if (state.dialog == Dialog::shortcuts) {
        draw_shortcuts(state);
    } else {
        load_dialog_.draw(state);
    }
}

void Interface::draw(State& state) {
    region("Toolbar", layout_.toolbar, fixed, [&] { draw_toolbar(state, files_); });
    region("Column", layout_.column, fixed, [&] {
        if (state.engine) draw_page(state);
    });
    in_pane(layout_, 0, [&] { main_view_.draw(state); });
    for (std::size_t view = 0; state.engine && view < slice_views_.size(); ++view)
        in_pane(layout_, view + 1, [&] { slice_views_.at(view).draw(state); });
    region("Drawer", layout_.drawer, fixed,
           [&] { state.drawer == Drawer::angles ? draw_angle_panel(state) : draw_probe_panel(state); });
    region("Status", layout_.status, fixed, [&] { draw_status_bar(state); });

    if (state.loader.is_slow()) draw_progress(state.loader, layout_.middle.corner + layout_.middle.size / 2.0F);
    if (state.message_is_error) draw_error(state, layout_.middle);
    draw_dialog(state);
}

std::string Interface::title(const State& state) const {
    // A task bar should show that a slow load has stopped for an answer.
    if (state.failed_load)
        return state.failed_load->failure_as<io::ChoiceNeeded>() ? "A question - raydepth"
                                                                 : "A file could not be opened - raydepth";
    if (state.trial.is_running() || state.voxel_trial.blocks_left() > 0) return "Timing blocks - raydepth";
    if (state.angle_trial.is_running()) return "Measuring angles - raydepth";
    if (state.message_is_error) return "A problem - raydepth";
    if (state.dialog == Dialog::shortcuts) return "Help - raydepth";
    if (state.dialog == Dialog::export_image && ImGui::GetIO().WantTextInput) return "Export - raydepth";
    if (files_.is_open() && ImGui::GetIO().WantTextInput) return "Open - raydepth";
    return state.engine ? fmt::format("{} - {} - raydepth", state.input_name(), state.engine->calibration().name())
                        : "raydepth";
}

} // namespace raydepth::app
