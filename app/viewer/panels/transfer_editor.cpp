#include "app/viewer/panels/transfer_editor.hpp"

#include "app/viewer/panels/histogram.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "core/colour_map.hpp"

#include <glm/common.hpp>
#include <implot.h>

#include <algorithm>
#include <cmath>

namespace raydepth::app {
namespace {

constexpr float reach_hu = 50'000;

std::uint32_t hex_of(const glm::vec3& colour) {
    const glm::uvec3 bytes = glm::round(255.0F * glm::clamp(colour, 0.0F, 1.0F));
    return bytes.r << 16 | bytes.g << 8 | bytes.b;
}

/// To round figures, and never past a neighbour.
void move_point(Transfer& transfer, std::size_t at, double hu, double opacity) {
    const double low = at > 0 ? transfer[at - 1].hu + 1 : -reach_hu,
                 high = at + 1 < transfer.size() ? transfer[at + 1].hu - 1 : reach_hu;
    if (low <= high) transfer[at].hu = static_cast<float>(std::clamp(std::round(hu), low, high));
    transfer[at].opacity = static_cast<float>(std::clamp(std::round(1000 * opacity) / 1000, 0.0, 1.0));
}

/// The plot's height is the root of opacity, since a little of it goes a long way.
void draw_curve(const Transfer& transfer) {
    const glm::vec2 corner = ImPlot::GetPlotPos(), size = ImPlot::GetPlotSize();
    const float floor = ImPlot::PlotToPixels(0, 0).y;
    ImDrawList& list = *ImPlot::GetPlotDrawList();
    for (int column = 0; static_cast<float>(column) < size.x; ++column) {
        const float x = corner.x + static_cast<float>(column);
        const auto [colour, opacity] = appearance_at(transfer, static_cast<float>(ImPlot::PixelsToPlot(x + 0.5F, 0).x));
        list.AddRectFilled({x, ImPlot::PlotToPixels(0, std::sqrt(opacity)).y}, {x + 1, floor},
                           ImGui::GetColorU32(glm::vec4(colour, 0.72F)));
    }
}

void draw_shift(Transfer& transfer) {
    row("Starts at", "Drag to move all the points together.");
    double first_hu = transfer.front().hu;
    if (drag_number("##shift", first_hu, 2, -reach_hu, reach_hu, "%.0f HU"))
        transfer = shifted(transfer, static_cast<float>(first_hu) - transfer.front().hu);
}

} // namespace

void TransferEditor::drag_points(Transfer& transfer) {
    std::optional<std::size_t> under_mouse;
    for (std::size_t at = 0; at < transfer.size(); ++at) {
        double hu = transfer[at].hu, height = std::sqrt(transfer[at].opacity);
        bool is_hovered = false, is_held = false;
        if (ImPlot::DragPoint(static_cast<int>(at), &hu, &height, at == chosen_ ? theme::accent : glm::vec4(1),
                              lines(0.3F), ImPlotDragToolFlags_Delayed, nullptr, &is_hovered, &is_held))
            move_point(transfer, at, std::clamp(hu, shown_hu_.x, shown_hu_.y), height * std::abs(height));
        if (is_held) chosen_ = at;
        if (is_hovered) under_mouse = at;
    }
    if (under_mouse && ImGui::IsMouseClicked(ImGuiMouseButton_Right) && transfer.size() > 2)
        transfer.erase(transfer.begin() + static_cast<std::ptrdiff_t>(*under_mouse));
    if (under_mouse || !ImPlot::IsPlotHovered() || !ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return;
    const ImPlotPoint mouse = ImPlot::GetPlotMousePos();
    const auto hu = static_cast<float>(std::round(mouse.x));
    const auto next = std::ranges::lower_bound(transfer, hu, {}, &TransferPoint::hu);
    if (transfer.size() == max_transfer_points || (next != transfer.end() && next->hu == hu)) return;
    chosen_ = next - transfer.begin();
    transfer.insert(next, {hu, 0, hex_of(appearance_at(transfer, hu).colour)});
    move_point(transfer, chosen_, hu, mouse.y * std::abs(mouse.y));
}

void TransferEditor::draw_plot(Transfer& transfer, std::span<const float> sorted_sample) {
    constexpr double margin_hu = 50;
    // The axis holds still under a point that is being dragged.
    if (!ImGui::IsAnyItemActive())
        shown_hu_ = {std::min(-1000.0, transfer.front().hu - margin_hu),
                     std::max(1600.0, transfer.back().hu + margin_hu)};
    if (!ImPlot::BeginPlot("##transfer", {-1, lines(11)}, ImPlotFlags_CanvasOnly)) return;
    constexpr std::array heights{0.0, 0.3162, 0.7071, 1.0};
    constexpr std::array opacities{"0", "0.1", "0.5", "1"};
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoHighlight, ImPlotAxisFlags_NoHighlight);
    ImPlot::SetupAxesLimits(shown_hu_.x, shown_hu_.y, -0.04, 1.04, ImPlotCond_Always);
    ImPlot::SetupAxisTicks(ImAxis_Y1, heights.data(), heights.size(), opacities.data());
    plot_histogram(sorted_sample, shown_hu_.x, shown_hu_.y, 1);
    draw_curve(transfer);
    drag_points(transfer);
    ImPlot::EndPlot();
}

void TransferEditor::draw_chosen_point(Transfer& transfer) {
    chosen_ = std::min(chosen_, transfer.size() - 1);
    row("Point", "The orange one: its colour, HU, and the opacity of one millimetre.");
    glm::vec3 colour = colour_from_hex(transfer[chosen_].colour);
    if (ImGui::ColorEdit3("##colour", &colour.r, ImGuiColorEditFlags_NoInputs))
        transfer[chosen_].colour = hex_of(colour);
    ImGui::SameLine();
    double hu = transfer[chosen_].hu, opacity = transfer[chosen_].opacity;
    ImGui::SetNextItemWidth(share_of_line(2));
    bool changed = drag_number("##hu", hu, 2, -reach_hu, reach_hu, "%.0f HU");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    changed |= drag_number("##opacity", opacity, 0.002, 0, 1, "%.3f");
    if (changed) move_point(transfer, chosen_, hu, opacity);
}

void TransferEditor::draw(Look& look, std::span<const float> sorted_sample) {
    row("Preset");
    if (ImGui::BeginCombo("##preset", look.edited.empty() ? name_of(look.preset) : "your own")) {
        for (std::size_t preset = 0; preset < names_of<Preset>.size(); ++preset) {
            if (!ImGui::Selectable(names_of<Preset>.at(preset))) continue;
            look.preset = static_cast<Preset>(preset);
            look.edited.clear();
        }
        ImGui::EndCombo();
    }
    Transfer transfer = look.transfer();
    draw_plot(transfer, sorted_sample);
    draw_shift(transfer);
    draw_chosen_point(transfer);
    if (transfer != look.transfer()) look.edited = transfer;
    paragraph(
        "Opacity against HU, over the histogram. Drag a point, double-click to add one, or right-click to remove one.",
        theme::dim);
}

} // namespace raydepth::app
