#include "app/viewer/theme.hpp"

#include <imgui.h>
#include <implot.h>

#include <initializer_list>

namespace raydepth::app::theme {

void apply(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {14, 12};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = 4;
    style.SeparatorTextBorderSize = 1;
    style.SeparatorTextPadding = {0, 6};
    style.ScaleAllSizes(scale);
    style.FontSizeBase = 15;
    style.FontScaleDpi = scale;
    // A delay would need frames to count it, and an idle window draws none.
    style.HoverFlagsForTooltipMouse = ImGuiHoveredFlags_DelayNone | ImGuiHoveredFlags_AllowWhenDisabled;

    const auto paint = [&](glm::vec4 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = colour;
    };
    const auto grey = [](float level) { return glm::vec4(level, 1.04F * level, 1.22F * level, 1); };
    paint({0.90F, 0.91F, 0.94F, 1}, {ImGuiCol_Text});
    paint(dim, {ImGuiCol_TextDisabled});
    paint(grey(0.085F), {ImGuiCol_WindowBg});
    paint(grey(0.11F), {ImGuiCol_PopupBg});
    paint({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg});
    paint({0, 0, 0, 0.55F}, {ImGuiCol_ModalWindowDimBg});
    paint(grey(0.15F), {ImGuiCol_FrameBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_Tab});
    paint(grey(0.20F),
          {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_Separator, ImGuiCol_Border, ImGuiCol_Header});
    paint(grey(0.27F), {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered, ImGuiCol_TabSelected});
    paint(grey(0.34F), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabHovered});
    paint(accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    paint(accent * glm::vec4(1, 1, 1, 0.6F), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    ImGui::GetStyle() = style;

    ImPlotStyle& plots = ImPlot::GetStyle();
    plots.PlotPadding = {10 * scale, 2 * scale};
    plots.PlotMinSize = {1, 1};
    plots.LineWeight = 1.5F * scale;
    plots.PlotBorderSize = 0;
    plots.Colors[ImPlotCol_FrameBg] = {0, 0, 0, 0};
    plots.Colors[ImPlotCol_PlotBg] = grey(0.05F);
    plots.Colors[ImPlotCol_AxisText] = dim;
    plots.Colors[ImPlotCol_AxisGrid] = grey(0.2F);
}

} // namespace raydepth::app::theme
