#include "app/viewer/panels/slice_view.hpp"

#include "app/viewer/navigation.hpp"
#include "app/viewer/panels/marks.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace raydepth::app {
namespace {

/// Straight in front of or behind the point.
glm::vec2 screen_place(const Grid& plane, const glm::dvec3& point_mm) {
    return on_screen(glm::dvec2(plane.index_from_patient(point_mm)) + 0.5);
}

glm::dvec3 under_mouse(const Grid& plane) {
    return plane.patient_from_index({glm::floor(mouse_place()), 0});
}

bool mouse_is_on(glm::vec2 place) {
    return glm::distance(glm::vec2(ImGui::GetMousePos()), place) < lines(0.6F);
}

ImU32 faded(const glm::vec4& colour, float opacity) {
    return ImGui::GetColorU32(glm::vec4(glm::vec3(colour), opacity));
}

/// A ray's shadow on the plane: firm up to `point_mm`, and faint beyond it.
void draw_ray(const Grid& plane, const glm::dvec3& source_mm, const glm::dvec3& point_mm, const glm::vec4& colour) {
    const glm::vec2 to = screen_place(plane, point_mm), away = screen_place(plane, source_mm) - to;
    const float length = glm::length(away),
                far = glm::length(glm::vec2(ImGui::GetWindowSize())) + glm::distance(to, on_screen({0, 0}));
    if (length * plane.spacing_mm().x < 0.02 * glm::distance(source_mm, point_mm)) return;
    const glm::vec2 back = away / length, tip = to + lines(0.7F) * back,
                    side = lines(0.25F) * glm::vec2(back.y, -back.x);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddLine(to + std::min(length, far) * back, tip, faded(colour, 0.9F), lines(0.09F));
    list.AddLine(to, to - far * back, faded(colour, 0.35F));
    list.AddTriangleFilled(tip + 0.5F, tip + lines(0.6F) * back + side + 0.5F, tip + lines(0.6F) * back - side + 0.5F,
                           faded(colour, 0.9F));
}

void draw_beam(const State& state, const Grid& plane) {
    const Shot& shot = state.shot;
    if (state.drawer == Drawer::probe) {
        const Segment ray = segment_through(shot, state.probe_mm);
        draw_ray(plane, ray.start, ray.at(1), theme::good);
    }
    draw_ray(plane, shot.source_mm(), shot.isocenter_mm, glm::vec4(1));
    const bool is_in_plane = std::abs(plane.index_from_patient(shot.isocenter_mm).z) < 2;
    ImGui::GetWindowDrawList()->AddCircle(screen_place(plane, shot.isocenter_mm), lines(0.4F),
                                          faded(glm::vec4(1), is_in_plane ? 1 : 0.5F), 0, lines(0.1F));
}

void draw_crosshair(const State& state, const Grid& plane) {
    const glm::vec2 at = glm::floor(screen_place(plane, state.views.crosshair_mm));
    for (const glm::vec2 arm : {glm::vec2(1, 0), {-1, 0}, {0, 1}, {0, -1}})
        ImGui::GetWindowDrawList()->AddLine(at + lines(0.6F) * arm, at + 1e4F * arm, faded(theme::cool, 0.45F));
}

void draw_labels(const State& state, Cut cut, const Grid& plane) {
    const Orientation view = orientation_of(cut);
    const int axis = 2 - static_cast<int>(cut);
    Sheet sheet(plane.size, annotation_scale());
    sheet.letters(view, 4, Sheet::text_height);
    sheet.label(name_of(cut), {6, 4}, {0, 0}, 13);
    sheet.label(fmt::format("{} {:.1f}", "xyz"[axis], state.views.crosshair_mm[axis]), {6, sheet.size.y - 4}, {0, 1},
                13);
    if (state.maximised && sheet.size.y > 300)
        sheet.colour_bar(state.settings.display, sheet.size - 16.0F, std::min(sheet.size.y / 2 - 62, 260.0F));
    draw_marks(sheet.marks, on_screen({0, 0}));
}

void draw_values(const State& state, const glm::dvec3& point_mm) {
    const std::optional<VoxelValues> voxel = state.engine->voxel_at(point_mm);
    if (!voxel) return;
    const std::string hu = state.engine->calibration().is_identity() ? "" : fmt::format("{:.0f} HU, ", voxel->hu);
    draw_tag(fmt::format("{}density {:.3f}\n{}", hu, voxel->density,
                         reading_text(state, read_point(*state.study, state.shot, point_mm))),
             glm::vec2(ImGui::GetMousePos()) + lines(1));
}

} // namespace

void SliceView::take_mouse(State& state) {
    const Grid& grid = state.study->grid();
    const std::optional<Grid> plane = state.views.plane(grid, cut_);
    if (!plane) return;
    const ImGuiIO& io = ImGui::GetIO();
    maximise_button(state, static_cast<Pane>(1 + static_cast<int>(cut_)));
    is_hovered_ = mouse_area();
    if (is_hovered_ && io.MouseWheel != 0) {
        if (io.KeyCtrl) {
            state.views.zoom_by(std::pow(1.2, io.MouseWheel), under_mouse(*plane));
        } else {
            state.views.scroll(grid, cut_, io.MouseWheel);
        }
    }
    const bool is_on_isocenter = mouse_is_on(screen_place(*plane, state.shot.isocenter_mm));
    if (is_hovered_ && is_on_isocenter) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);

    // The gesture is the previous frame's, so that a move counts in the frame of the release and not of the press.
    drag(state, *plane);
    if (!ImGui::IsItemActive()) gesture_ = Gesture::none;
    if (!ImGui::IsItemActivated()) return;
    gesture_ = is_on_isocenter ? Gesture::isocenter : Gesture::crosshair;
    if (io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Middle)) gesture_ = Gesture::pan;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) gesture_ = Gesture::window;
}

void SliceView::drag(State& state, const Grid& plane) const {
    const glm::vec2 movement = glm::vec2(ImGui::GetIO().MouseDelta) * pixels_per_unit();
    const glm::dvec3 shift_mm = plane.steps_mm * glm::dvec3(movement, 0);
    if (gesture_ == Gesture::crosshair) state.views.move_crosshair(state.study->grid(), under_mouse(plane));
    if (movement == glm::vec2(0)) return;
    if (gesture_ == Gesture::isocenter)
        state.shot.isocenter_mm = glm::clamp(state.shot.isocenter_mm + shift_mm, -max_distance_mm, max_distance_mm);
    if (gesture_ == Gesture::pan) state.views.centre_mm -= shift_mm;
    if (gesture_ == Gesture::window)
        state.views.wash.window_hu =
            dragged_window(state.views.wash.window_hu, movement / (lines(30) * pixels_per_unit()));
}

void SliceView::draw(const State& state) const {
    const std::optional<Grid> plane = state.views.plane(state.study->grid(), cut_);
    if (!plane) return;
    if (state.settings.display.annotated) {
        draw_crosshair(state, *plane);
        draw_outlines(state.slices.outlines(static_cast<std::size_t>(cut_)));
        draw_beam(state, *plane);
        draw_labels(state, cut_, *plane);
    }
    if (!state.maximised)
        ImGui::GetWindowDrawList()->AddRect(on_screen({0, 0}), on_screen(plane->size + 1),
                                            ImGui::GetColorU32(ImGuiCol_Border));
    if (is_hovered_ && (gesture_ == Gesture::none || gesture_ == Gesture::crosshair))
        draw_values(state, under_mouse(*plane));
}

} // namespace raydepth::app
