#include "app/viewer/panels/main_view.hpp"

#include "app/viewer/navigation.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "core/annotations.hpp"

#include <glm/common.hpp>

namespace raydepth::app {
namespace {

/// Pixels of the image to a unit of the interface. It is not 1 on Wayland's HiDPI screens.
glm::vec2 pixels_per_unit() {
    return ImGui::GetIO().DisplayFramebufferScale;
}

/// Text on a dark plate, kept inside the picture.
void draw_tag(const std::string& text, glm::vec2 wanted_corner) {
    const glm::vec2 padding = ImGui::GetStyle().FramePadding,
                    size = glm::vec2(ImGui::CalcTextSize(text.c_str())) + 2.0F * padding;
    const glm::vec2 at =
        glm::min(wanted_corner, glm::vec2(ImGui::GetWindowPos()) + glm::vec2(ImGui::GetWindowSize()) - size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, at + size, IM_COL32(0, 0, 0, 190), ImGui::GetStyle().FrameRounding);
    list.AddText(at + padding, IM_COL32_WHITE, text.c_str());
}

void draw_annotations(const State& state) {
    const glm::vec2 corner = ImGui::GetWindowPos(), per_unit = pixels_per_unit();
    const Annotations marks = annotate(state.shot, state.settings.display, state.engine->calibration().name(),
                                       ImGui::GetStyle().FontScaleDpi * per_unit.x);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const Annotations::Box& box : marks.boxes) {
        list.AddRectFilled(corner + box.low / per_unit, corner + box.high / per_unit, ImGui::GetColorU32(box.colour));
    }
    for (const Annotations::Label& label : marks.labels) {
        const float height = label.height / per_unit.y;
        const glm::vec2 size = ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, 0, label.text.c_str());
        const glm::vec2 at = glm::round(corner + label.at / per_unit - label.pivot * size);
        list.AddText(nullptr, height, at + 1.0F, ImGui::GetColorU32(Annotations::shadow), label.text.c_str());
        list.AddText(nullptr, height, at, IM_COL32_WHITE, label.text.c_str());
    }
}

/// Tints the blocks that the guard cuts, and as much of their overhang as there is room for.
void draw_overhang(glm::ivec2 image, Block block) {
    const glm::vec2 corner = ImGui::GetWindowPos();
    const auto on_screen = [&](glm::ivec2 pixel) { return corner + glm::vec2(pixel) / pixels_per_unit(); };
    const glm::vec2 whole = on_screen(image / block * block), inside = on_screen(image);
    const glm::vec2 launched = glm::min(on_screen(grid_covering(image, block) * block), inside + lines(2));
    const auto band = [&](ImDrawList* list, glm::vec2 from, glm::vec2 to, const glm::vec4& colour) {
        if (to.x > from.x) list->AddRectFilled({from.x, corner.y}, to, ImGui::GetColorU32(colour));
        if (to.y > from.y) list->AddRectFilled({corner.x, from.y}, {from.x, to.y}, ImGui::GetColorU32(colour));
    };
    band(ImGui::GetBackgroundDrawList(), whole, inside, theme::caution * glm::vec4(1, 1, 1, 0.3F));
    band(ImGui::GetForegroundDrawList(), inside, launched, theme::bad * glm::vec4(1, 1, 1, 0.45F));
}

void draw_overlay(const State& state) {
    const std::optional<BlockOverlay::Subject>& shown = state.overlay.shown();
    if (!shown || shown->kind != state.overlay_kind || shown->frame.shot.size != state.shot.size) return;
    // On a GPU it is a frame or two behind the view. On the CPU it waits for the view to rest.
    if (state.live.path() == Path::cpu && shown->frame.shot != state.shot) return;
    const glm::vec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddImage(state.overlay.texture(), corner, corner + size);

    std::string key =
        fmt::format("A block takes from 0 (violet) to {:.0f} µs (yellow)", state.overlay.top_microseconds());
    if (shown->kind == Overlay::grid) {
        const bool tiles_image = state.engine->lattices(state.shot).empty();
        if (tiles_image) draw_overhang(state.shot.size, shown->frame.launch.block);
        key = tiles_image ? "Yellow blocks overhang the image; the guard stops their red part"
                          : "Tiles of the lattice, where they land";
    }
    draw_tag(key, corner + glm::vec2(lines(0.6F), lines(3.4F)));
}

/// The ray is integrated exactly for this, so the figure is right even over a draft.
void draw_depth_under_cursor(const State& state) {
    const glm::vec2 mouse = ImGui::GetMousePos(), corner = ImGui::GetWindowPos();
    const glm::ivec2 pixel((mouse - corner) * pixels_per_unit());
    const std::string text = fmt::format("{:.1f} {}", state.engine->probe_mm(state.shot, pixel),
                                         state.settings.display.uncalibrated ? "uncalibrated" : "mm");
    draw_tag(text, mouse + lines(1));
}

void draw_progress(Loader& loader) {
    const glm::vec2 size(lines(20), 0);
    ImGui::SetNextWindowPos(glm::vec2(ImGui::GetWindowPos()) + glm::vec2(ImGui::GetWindowSize()) / 2.0F,
                            ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(size);
    ImGui::Begin("Loading", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    paragraph(loader.progress().stage());
    // A negative fraction is ImGui's bar for a step of unknown length.
    const float fraction = loader.progress().fraction();
    ImGui::ProgressBar(fraction > 0 ? fraction : -static_cast<float>(ImGui::GetTime()), {-1, lines(0.4F)}, "");
    if (ImGui::Button("Cancel")) loader.cancel();
    ImGui::End();
}

} // namespace

void MainView::draw(State& state) const {
    if (state.loader.is_busy()) draw_progress(state.loader);
    if (!state.engine) {
        if (!state.loader.is_busy()) paragraph("Drop a CT here, or press O to open one.", theme::dim);
        return;
    }
    draw_overlay(state);
    draw_annotations(state);
    if (is_hovered_ && gesture_ == Gesture::none) draw_depth_under_cursor(state);
}

void MainView::take_mouse(State& state) {
    const ImGuiIO& io = ImGui::GetIO();
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("picture", ImGui::GetWindowSize(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    is_hovered_ = ImGui::IsItemHovered();
    if (is_hovered_ && io.MouseWheel != 0) zoom(state.shot, io.MouseWheel);

    // The gesture is the previous frame's, so that a move counts in the frame of the release and not of the press.
    if (const glm::vec2 movement = glm::vec2(io.MouseDelta) * pixels_per_unit(); movement != glm::vec2(0)) {
        if (gesture_ == Gesture::orbit) orbit(state.shot, movement);
        if (gesture_ == Gesture::pan) pan(state.shot, movement);
        if (gesture_ == Gesture::window) adjust_window(state.settings.display, movement, state.shot.size);
    }
    if (!ImGui::IsItemActive()) gesture_ = Gesture::none;
    if (ImGui::IsItemActivated()) {
        gesture_ = io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Middle) ? Gesture::pan : Gesture::orbit;
        if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) gesture_ = Gesture::window;
    }
}

} // namespace raydepth::app
