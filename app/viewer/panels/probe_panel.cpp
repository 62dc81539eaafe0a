#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <implot.h>

#include <algorithm>

namespace raydepth::app {
namespace {

std::string place_text(const RayPoint& point) {
    return fmt::format("{:.1f}, {:.1f}, {:.1f}", point.place_mm.x, point.place_mm.y, point.place_mm.z);
}

void draw_figures(State& state, const RayProfile& profile) {
    const glm::vec2 half(share_of_line(2), 0);
    if (ImGui::Button("Export CSV", half))
        state.save_csv(profile.as_csv(io::one_line(state.shot.beam_options(), state.provenance())));
    ImGui::SameLine();
    if (ImGui::Button("Close", half)) state.drawer = Drawer::closed;
    if (!profile.fault.empty()) paragraph("Not to be trusted: " + profile.fault + ".", theme::bad);
    if (!profile.entry || !profile.exit) {
        paragraph("This ray meets no tissue. Click another pixel.", theme::dim);
        return;
    }
    const RayPoint &entry = *profile.entry, &exit = *profile.exit;
    fact("Entry", place_text(entry),
         "Where the density first reaches half of water's, in patient mm. A couch counts, unless a body contour is "
         "chosen.");
    fact("Exit", place_text(exit), "Where it last falls below that.");
    fact("SSD", fmt::format("{:.1f} mm", entry.distance_mm), "From the source to the entry.");
    const auto both = [&](const char* name, const RayPoint& point, const char* help) {
        if (point.distance_mm < entry.distance_mm) return;
        fact(name,
             fmt::format("{:.1f} mm geometric\n{:.1f} mm of water", point.distance_mm - entry.distance_mm,
                         point.depth_mm),
             help);
    };
    both("To isocenter", profile.at_isocenter,
         "To the isocenter plane: the distance from the entry, and the depth from the source.");
    both("To exit", exit, "The distance from the entry, and the depth from the source.");
}

void plot(const char* name, const RayProfile& profile, double RayPoint::* value, const glm::vec4& colour,
          ImAxis axis = ImAxis_Y1) {
    const RayPoint& first = profile.points.front();
    ImPlot::SetAxis(axis);
    ImPlot::SetNextLineStyle(colour);
    ImPlot::PlotLine(name, &first.distance_mm, &(first.*value), static_cast<int>(profile.points.size()), 0, 0,
                     sizeof(RayPoint));
}

void mark_places(const RayProfile& profile) {
    std::vector<double> places_mm{profile.at_isocenter.distance_mm};
    if (profile.entry && profile.exit)
        places_mm.insert(places_mm.end(), {profile.entry->distance_mm, profile.exit->distance_mm});
    ImPlot::SetNextLineStyle(theme::dim, 1);
    ImPlot::PlotInfLines("##places", places_mm.data(), static_cast<int>(places_mm.size()), ImPlotItemFlags_NoFit);
    if (!ImPlot::IsPlotHovered()) return;
    const auto after =
        std::ranges::lower_bound(profile.points, ImPlot::GetPlotMousePos().x, {}, &RayPoint::distance_mm);
    const RayPoint& point = after == profile.points.end() ? profile.points.back() : *after;
    ImGui::SetTooltip("%.1f mm from the source\n%.0f HU, density %.3f\n%.1f mm of water", point.distance_mm, point.hu,
                      point.density, point.depth_mm);
}

void draw_plots(const RayProfile& profile) {
    constexpr ImPlotFlags plain = ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect | ImPlotFlags_NoMouseText;
    constexpr ImPlotAxisFlags fitted = ImPlotAxisFlags_AutoFit | ImPlotAxisFlags_NoHighlight;
    const float height = ImGui::GetContentRegionAvail().y - ImGui::GetStyle().ItemSpacing.y;
    if (profile.points.empty() || !ImPlot::BeginAlignedPlots("probe")) return;
    if (ImPlot::BeginPlot("##voxels", {-1, 0.5F * height}, plain)) {
        ImPlot::SetupAxes(nullptr, nullptr, fitted | ImPlotAxisFlags_NoTickLabels, fitted);
        ImPlot::SetupAxis(ImAxis_Y2, nullptr, fitted | ImPlotAxisFlags_AuxDefault);
        ImPlot::SetupLegend(ImPlotLocation_North, ImPlotLegendFlags_Outside | ImPlotLegendFlags_Horizontal);
        plot("HU (left)", profile, &RayPoint::hu, theme::cool);
        plot("Density (right)", profile, &RayPoint::density, theme::good, ImAxis_Y2);
        mark_places(profile);
        ImPlot::EndPlot();
    }
    if (ImPlot::BeginPlot("##depth", {-1, 0.5F * height}, plain)) {
        ImPlot::SetupAxes("mm from the source", nullptr, fitted, fitted);
        ImPlot::SetupLegend(ImPlotLocation_SouthEast);
        plot("Depth, mm of water", profile, &RayPoint::depth_mm, theme::accent);
        if (!std::isnan(profile.at_isocenter.other_depth_mm))
            plot("In the other CT", profile, &RayPoint::other_depth_mm, theme::cool);
        mark_places(profile);
        ImPlot::EndPlot();
    }
    ImPlot::EndAlignedPlots();
}

} // namespace

void draw_probe_panel(State& state) {
    const std::optional<RayProfile>& profile = state.findings.profile();
    if (!profile) return;
    ImGui::BeginChild("figures", {lines(17), 0});
    draw_figures(state, *profile);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("plots");
    draw_plots(*profile);
    ImGui::EndChild();
}

} // namespace raydepth::app
