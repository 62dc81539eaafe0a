#include "app/viewer/panels/marks.hpp"

#include "app/viewer/panels/widgets.hpp"

#include <glm/common.hpp>

namespace raydepth::app {

glm::vec2 pixels_per_unit() {
    return ImGui::GetIO().DisplayFramebufferScale;
}

float annotation_scale() {
    return ImGui::GetStyle().FontScaleDpi * pixels_per_unit().x;
}

glm::vec2 on_screen(glm::vec2 place) {
    return glm::vec2(ImGui::GetWindowPos()) + place / pixels_per_unit();
}

glm::vec2 mouse_place() {
    return (glm::vec2(ImGui::GetMousePos()) - glm::vec2(ImGui::GetWindowPos())) * pixels_per_unit();
}

void draw_tag(const std::string& text, glm::vec2 corner) {
    const glm::vec2 padding = ImGui::GetStyle().FramePadding,
                    size = glm::vec2(ImGui::CalcTextSize(text.c_str())) + 2.0F * padding;
    const glm::vec2 at = glm::min(corner, glm::vec2(ImGui::GetWindowPos()) + glm::vec2(ImGui::GetWindowSize()) - size);
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    list.AddRectFilled(at, at + size, IM_COL32(0, 0, 0, 190), ImGui::GetStyle().FrameRounding);
    list.AddText(at + padding, IM_COL32_WHITE, text.c_str());
}

void draw_marks(const Annotations& marks, glm::vec2 corner) {
    const glm::vec2 per_unit = pixels_per_unit();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const Annotations::Box& box : marks.boxes)
        list.AddRectFilled(corner + box.low / per_unit, corner + box.high / per_unit, ImGui::GetColorU32(box.colour));
    for (const Annotations::Label& label : marks.labels) {
        const float height = label.height / per_unit.y;
        const glm::vec2 size = ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, 0, label.text.c_str());
        const glm::vec2 at = glm::round(corner + label.at / per_unit - label.pivot * size);
        list.AddText(nullptr, height, at + 1.0F, ImGui::GetColorU32(Annotations::shadow), label.text.c_str());
        list.AddText(nullptr, height, at, IM_COL32_WHITE, label.text.c_str());
    }
}

void draw_outlines(std::span<const Outline> outlines) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float width = outline_width * ImGui::GetStyle().FontScaleDpi;
    const glm::vec2 corner = on_screen({0, 0}) - 0.5F, per_pixel = 1.0F / pixels_per_unit(); // ImGui adds the half.
    for (const Outline& outline : outlines) {
        const ImU32 colour = ImGui::GetColorU32(outline.colour);
        for (const auto& [from, to] : outline.strokes)
            list.AddLine(corner + from * per_pixel, corner + to * per_pixel, colour, width);
    }
}

std::string reading_text(const State& state, const Reading& reading) {
    if (!reading.depth_mm) return "beside the target";
    const std::string figure =
        state.study->compares() ? fmt::format("{:+.1f}", *reading.depth_mm) : fmt::format("{:.1f}", *reading.depth_mm);
    return fmt::format("{} {}{}", figure, state.settings.display.uncalibrated ? "uncalibrated" : "mm",
                       reading.fault.empty() ? "" : ", not to be trusted:\n" + reading.fault);
}

void maximise_button(State& state, Pane pane) {
    const float side = lines(1.4F);
    if (!ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) || ImGui::GetWindowWidth() < 5 * side)
        return;
    ImGui::SetCursorPos({ImGui::GetWindowWidth() - 1.2F * side, 0.2F * side});
    const bool is_pressed = ImGui::Button("##maximise", {side, side});
    const glm::vec2 low = ImGui::GetItemRectMin(), inset(side * (state.maximised ? 0.36F : 0.24F));
    ImGui::GetWindowDrawList()->AddRect(low + inset, low + side - inset, IM_COL32_WHITE);
    tooltip(state.maximised ? "Show all the views (M)." : "Show this view alone (M).");
    if (is_pressed || (ImGui::IsKeyPressed(ImGuiKey_M, false) && !ImGui::GetIO().WantTextInput))
        state.maximised = state.maximised ? std::nullopt : std::optional(pane);
}

} // namespace raydepth::app
