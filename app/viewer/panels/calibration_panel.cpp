#include "app/viewer/panels/histogram.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <implot.h>

#include <algorithm>

namespace raydepth::app {
namespace {

void draw_choice(State& state, FileDialog& files) {
    row("Table", "It turns HU into density. The built-in ones are generic, not your scanner's. A table can be dropped "
                 "on the window too.");
    if (!ImGui::BeginCombo("##calibration", state.engine->calibration().name().c_str())) return;
    for (const char* name : built_in_calibrations) {
        if (ImGui::Selectable(name, state.engine->calibration().name() == name)) state.calibrate(name);
    }
    if (ImGui::Selectable("From a file...")) {
        files.ask("Open a calibration table", [&state](const std::string& path) { state.calibrate(path); });
    }
    ImGui::EndCombo();
}

/// The curve, over how common each HU is on a logarithmic scale.
void draw_plot(const Calibration& calibration, const ValueRange& values, const std::vector<float>& sample) {
    if (!ImPlot::BeginPlot("##curve", {-1, lines(11)}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
    const double low =
        calibration.is_identity() ? 0 : std::min<double>(sample[sample.size() / 100], calibration.points().front().hu);
    const double high = std::max(values.highest, low + 1);
    const double top = 1.1 * std::max(calibration.greatest_density(low, high), 0.01);
    std::vector<Calibration::Point> curve = calibration.points();
    curve.insert(curve.begin(), {std::min(low, curve.front().hu), curve.front().density});
    curve.push_back({std::max(high, curve.back().hu), curve.back().density});

    ImPlot::SetupAxesLimits(low, high, 0, top, ImPlotCond_Always);
    plot_histogram(sample, low, high, top);
    ImPlot::SetNextLineStyle(theme::accent);
    ImPlot::PlotLine("Density", &curve[0].hu, &curve[0].density, static_cast<int>(curve.size()), 0, 0,
                     sizeof(Calibration::Point));
    ImPlot::EndPlot();
    tooltip("Density against HU, over the volume's histogram on a logarithmic scale.");
}

} // namespace

void draw_calibration_panel(State& state, FileDialog& files) {
    ImGui::SeparatorText("Calibration");
    draw_choice(state, files);
    draw_plot(state.engine->calibration(), state.engine->values(), state.value_sample);
}

} // namespace raydepth::app
