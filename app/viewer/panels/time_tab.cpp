#include "app/viewer/panels/launch_tabs.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <implot.h>

#include <algorithm>
#include <vector>

namespace raydepth::app {
namespace {

struct Series {
    const char* name;
    const char* help;
    double FrameTimes::* ms;
    glm::vec4 colour;
};

std::array<Series, 3> series_for(bool on_gpu) {
    return {
        Series{on_gpu ? "Kernel" : "Casting",
               on_gpu ? "From CUDA events around the launch." : "Casting the rays on all threads.",
               &FrameTimes::kernel_ms, theme::accent},
        Series{"Upload", "Getting the finished map into the texture on screen.", &FrameTimes::upload_ms, theme::good},
        Series{"Whole frame", "Casting, upload, colouring and the panels: all but the wait for the monitor.",
               &FrameTimes::whole_ms, theme::cool}};
}

void mark_changes(const std::deque<FrameTimes>& frames, double top_ms) {
    // From the newest back, so that of several quick changes the last one gets the label.
    float room_ends = FLT_MAX;
    for (std::size_t at = frames.size() - 1; at > 0; --at) {
        const Block block = frames[at].launch.block;
        if (block == frames[at - 1].launch.block) continue;
        const auto number = static_cast<double>(frames[at].number);
        const std::string label = fmt::format("{}x{}", block.x, block.y);
        const float x = ImPlot::PlotToPixels(number, 0).x, width = ImGui::CalcTextSize(label.c_str()).x + lines(0.5F);
        const bool has_room = x + width < room_ends;
        ImPlot::SetNextLineStyle(theme::dim * glm::vec4(1, 1, 1, has_room ? 1 : 0.25F), 1);
        ImPlot::PlotInfLines("##change", &number, 1);
        if (has_room) ImPlot::Annotation(number, top_ms, {0, 0, 0, 0}, {2, 2}, true, "%s", label.c_str());
        room_ends = std::min(x, ImPlot::GetPlotPos().x + ImPlot::GetPlotSize().x - width);
    }
}

void draw_plot(const std::deque<FrameTimes>& frames, const std::array<Series, 3>& all_series) {
    if (!ImPlot::BeginPlot("##times", {-1, std::clamp(ImGui::GetContentRegionAvail().y, lines(6), lines(16))},
                           ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs))
        return;
    std::vector<double> numbers, times_ms;
    for (const FrameTimes& frame : frames) {
        numbers.push_back(static_cast<double>(frame.number));
        times_ms.push_back(frame.whole_ms);
    }
    // One slow frame should not flatten the rest.
    std::ranges::sort(times_ms);
    const double top_ms = 1.45 * times_ms[times_ms.size() * 95 / 100];
    ImPlot::SetupAxis(ImAxis_X1, nullptr, ImPlotAxisFlags_NoDecorations);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%g ms");
    ImPlot::SetupAxesLimits(numbers.front() - 0.5, std::max(numbers.back() + 0.5, 30.0), 0, top_ms, ImPlotCond_Always);
    for (const Series& series : all_series) {
        std::ranges::transform(frames, times_ms.begin(), series.ms);
        ImPlot::SetNextLineStyle(series.colour);
        if (frames.size() < 30) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, lines(0.12F), series.colour, 0);
        ImPlot::PlotLine(series.name, numbers.data(), times_ms.data(), static_cast<int>(numbers.size()));
    }
    mark_changes(frames, top_ms);
    ImPlot::EndPlot();
}

void draw_times(const State& state, bool on_gpu) {
    const std::deque<FrameTimes>& frames = state.log.frames();
    if (frames.empty()) return;
    const std::array<Series, 3> all_series = series_for(on_gpu);
    const glm::ivec2 size = frames.back().size;
    for (const Series& series : all_series) {
        const bool marks_draft = frames.back().launch.draft && series.ms == &FrameTimes::kernel_ms;
        ImGui::PushStyleColor(ImGuiCol_TextDisabled, series.colour);
        fact(series.name,
             fmt::format("{:.{}f} ms{}", state.log.typical(series.ms).median, on_gpu ? 3 : 1,
                         marks_draft ? fmt::format(", draft {} × {}", size.x, size.y) : ""),
             series.help);
        ImGui::PopStyleColor();
    }
    draw_plot(frames, all_series);
}

} // namespace

void draw_time_tab(State& state) {
    ImGui::Checkbox("Render continuously", &state.continuous);
    tooltip("Keep casting the same view, to watch what the block size does (Space).");
    draw_times(state, state.engine->backend_kind() == BackendKind::cuda);
}

} // namespace raydepth::app
