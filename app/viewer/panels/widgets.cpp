#include "app/viewer/panels/widgets.hpp"

#include "app/viewer/theme.hpp"

#include <algorithm>
#include <cmath>

namespace raydepth::app {
namespace {

void name_column(const char* name, std::string_view help) {
    ImGui::TextDisabled("%s", name);
    if (!help.empty()) tooltip(help);
    ImGui::SameLine(lines(6.9F));
}

} // namespace

void paragraph(std::string_view text) {
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopTextWrapPos();
}

void paragraph(std::string_view text, const glm::vec4& colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    paragraph(text);
    ImGui::PopStyleColor();
}

void tooltip(std::string_view text) {
    if (ImGui::IsAnyItemActive() || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(lines(22));
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void row(const char* name, std::string_view help) {
    ImGui::AlignTextToFramePadding();
    name_column(name, help);
    ImGui::SetNextItemWidth(-1);
}

void fact(const char* name, std::string_view value, std::string_view help) {
    name_column(name, help);
    paragraph(value);
}

float share_of_line(int count) {
    const auto items = static_cast<float>(count);
    return (ImGui::GetContentRegionAvail().x - (items - 1) * ImGui::GetStyle().ItemSpacing.x) / items;
}

bool drag_number(const char* id, double& value, double speed, double lowest, double highest, const char* format) {
    double edited = value;
    const bool changed =
        ImGui::DragScalar(id, ImGuiDataType_Double, &edited, static_cast<float>(speed), nullptr, nullptr, format);
    if (!changed || !std::isfinite(edited)) return false;
    value = std::clamp(edited, lowest, highest);
    return true;
}

bool slide_number(const char* id, double& value, double lowest, double highest, const char* format,
                  ImGuiSliderFlags flags) {
    double edited = value;
    if (!ImGui::SliderScalar(id, ImGuiDataType_Double, &edited, &lowest, &highest, format, flags) ||
        !std::isfinite(edited))
        return false;
    value = std::clamp(edited, lowest, highest);
    return true;
}

bool toggle_button(const char* label, bool is_on, float width) {
    if (is_on) {
        for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
            ImGui::PushStyleColor(part, theme::chosen);
        ImGui::PushStyleColor(ImGuiCol_Text, theme::accent);
    }
    const bool is_pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(is_on ? 4 : 0);
    return is_pressed;
}

bool drag_point(const char* id, glm::dvec3& point, double speed, double reach) {
    const float width = share_of_line(3);
    bool changed = false;
    ImGui::PushID(id);
    for (int axis = 0; axis < 3; ++axis) {
        if (axis > 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        changed |= drag_number(std::array{"##x", "##y", "##z"}.at(axis), point[axis], speed, -reach, reach, "%.1f");
    }
    ImGui::PopID();
    return changed;
}

bool mouse_area() {
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("area", ImGui::GetWindowSize(),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    return ImGui::IsItemHovered();
}

bool text_choice(int id, std::string_view text) {
    ImGui::PushID(id);
    const glm::vec2 at = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::Selectable(
        "##choice", false, ImGuiSelectableFlags_NoAutoClosePopups,
        {std::max(ImGui::CalcTextSize(text.data(), text.data() + text.size()).x, ImGui::GetContentRegionAvail().x), 0});
    ImGui::GetWindowDrawList()->AddText(at, ImGui::GetColorU32(ImGuiCol_Text), text.data(), text.data() + text.size());
    ImGui::PopID();
    return clicked;
}

bool dismiss_button(const char* label) {
    return ImGui::Button(label) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
}

bool begin_dialog(const char* title, float width_lines) {
    if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
    const glm::vec2 room = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(room / 2.0F, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({std::min(lines(width_lines), room.x), 0});
    ImGui::SetNextWindowSizeConstraints({0, 0}, room);
    return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

} // namespace raydepth::app
