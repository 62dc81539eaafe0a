#include "app/viewer/panels/main_view.hpp"

#include "app/viewer/navigation.hpp"
#include "app/viewer/panels/marks.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "engine/provenance.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace raydepth::app {
namespace {

/// Tints the blocks that the guard cuts, and as much of their overhang as there is room for.
void draw_overhang(glm::ivec2 image, Block block) {
    const glm::vec2 corner = ImGui::GetWindowPos();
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
    if (!shown || !state.study->is_plain(state.shot.look) || shown->kind != state.overlay_kind ||
        shown->frame.shot.size != state.shot.size)
        return;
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

/// A depth is integrated exactly, and so is right even over a draft. The other modes wait for their frame.
std::string value_under_cursor(const State& state) {
    const glm::ivec2 pixel = glm::clamp(glm::ivec2(mouse_place()), glm::ivec2(0), state.shot.size - 1);
    const Quantity quantity = state.shot.look.quantity();
    if (quantity == Quantity::depth) return reading_text(state, read_pixel(*state.study, state.shot, pixel));
    if (!is_measure(quantity) || !state.live.shows(state.request())) return {};
    const float value = state.live.image().at(pixel);
    if (std::isnan(value)) return {};
    if (state.settings.display.uncalibrated) return fmt::format("{:.4g} uncalibrated", value);
    if (quantity == Quantity::attenuation)
        return fmt::format("{:.3f}: {:.3g}% gets through", value, 100 * std::exp(-value));
    return quantity == Quantity::hu
               ? fmt::format("{:.5g} HU", std::abs(value) > max_density ? std::round(value) : value)
               : fmt::format("{:.1f} mm", value);
}

/// It follows the sliders at once, ahead of the picture.
void draw_crop_box(const State& state) {
    const Grid& grid = state.study->grid();
    const VoxelBox box = state.settings.study.crop.value_or(Crop{}).voxels_of(grid);
    draw_outlines(std::array{Outline{edges(box, grid, state.shot), theme::accent}});
}

void adjust(State& state, glm::vec2 movement) {
    const glm::vec2 share = movement / static_cast<float>(std::min(state.shot.size.x, state.shot.size.y));
    if (Display display = state.display(); is_measure(display.quantity)) {
        adjust_window(display, share);
        state.set_display(display);
    } else {
        adjust_solid(state.shot.look, share);
    }
}

void draw_probe_mark(const State& state) {
    const glm::vec2 at = on_screen(state.shot.pixel_at(state.probe_mm) + 0.5);
    ImGui::GetWindowDrawList()->AddCircle(at, lines(0.35F), IM_COL32_BLACK, 0, lines(0.25F));
    ImGui::GetWindowDrawList()->AddCircle(at, lines(0.35F), ImGui::GetColorU32(theme::good), 0, lines(0.12F));
}

} // namespace

void MainView::draw(const State& state) const {
    if (!state.engine) {
        if (!state.loader.is_busy()) paragraph("Drop a CT here, or press O to open one.", theme::dim);
        return;
    }
    const Display display = state.display();
    draw_overlay(state);
    if (display.annotated) draw_outlines(state.findings.outlines());
    if (state.page == Page::crop && !state.panels_hidden) draw_crop_box(state);
    if (state.drawer == Drawer::probe) draw_probe_mark(state);
    draw_marks(annotate(state.shot, display, caption_of(*state.study, state.shot.look), annotation_scale()),
               on_screen({0, 0}));
    if (const std::string value = is_hovered_ && gesture_ == Gesture::none ? value_under_cursor(state) : "";
        !value.empty())
        draw_tag(value, glm::vec2(ImGui::GetMousePos()) + lines(1));
}

void MainView::take_mouse(State& state) {
    const ImGuiIO& io = ImGui::GetIO();
    maximise_button(state, Pane::beam);
    is_hovered_ = mouse_area();
    if (is_hovered_ && io.MouseWheel != 0) zoom(state.shot, io.MouseWheel);

    // A press is a click until the mouse has clearly moved, so that a shaky hand does not turn the beam.
    const glm::vec2 from_press = glm::vec2(io.MousePos) - glm::vec2(io.MouseClickedPos[ImGuiMouseButton_Left]);
    if (gesture_ == Gesture::click && glm::length(from_press) > lines(0.2F)) {
        orbit(state.shot, (from_press - glm::vec2(io.MouseDelta)) * pixels_per_unit());
        gesture_ = Gesture::orbit;
    }
    if (gesture_ == Gesture::click && !ImGui::IsItemActive()) {
        state.probe_mm = state.shot.offset_mm(glm::floor(mouse_place()));
        state.drawer = Drawer::probe;
    }

    // The gesture is the previous frame's, so that a move counts in the frame of the release and not of the press.
    if (const glm::vec2 movement = glm::vec2(io.MouseDelta) * pixels_per_unit(); movement != glm::vec2(0)) {
        if (gesture_ == Gesture::orbit) orbit(state.shot, movement);
        if (gesture_ == Gesture::pan) pan(state.shot, movement);
        if (gesture_ == Gesture::window) adjust(state, movement);
    }
    if (!ImGui::IsItemActive()) gesture_ = Gesture::none;
    if (ImGui::IsItemActivated()) {
        gesture_ = io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Middle) ? Gesture::pan : Gesture::click;
        if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) gesture_ = Gesture::window;
    }
}

} // namespace raydepth::app
