#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <implot.h>

#include <algorithm>
#include <vector>

namespace raydepth::app {
namespace {

/// Past every device's limit, so that an illegal block can be tried and explained.
constexpr int longest_typed_side = 4096;
constexpr float plot_lines = 10;

void draw_block_side(State& state, const char* name, int axis) {
    row(name, "Type a number, or halve and double it here or with the arrow keys.");
    ImGui::PushID(axis);
    glm::ivec2 step(0);
    step[axis] = 1;
    const float width = share_of_line(3);
    if (ImGui::Button("÷ 2", {width, 0})) step_block(state, -step);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    Block block = state.typed_block;
    if (ImGui::DragInt("##side", &block[axis], 0.15F, 1, longest_typed_side, "%d", ImGuiSliderFlags_AlwaysClamp))
        state.type_block(block);
    ImGui::SameLine();
    if (ImGui::Button("× 2", {width, 0})) step_block(state, step);
    ImGui::PopID();
}

void draw_shape(State& state, bool on_gpu) {
    draw_block_side(state, on_gpu ? "Block x" : "Tile x", 0);
    draw_block_side(state, on_gpu ? "Block y" : "Tile y", 1);
    const glm::ivec2 image = state.shot.size, block = state.launch.block, grid = grid_covering(image, block);
    if (const auto reason = why_illegal(state.typed_block, image, state.engine->backend().limits())) {
        paragraph(fmt::format("Not launched: {}. {}x{} is still in use.", *reason, block.x, block.y), theme::bad);
    }
    fact("Image", fmt::format("{} × {} rays", image.x, image.y));
    fact("Grid", fmt::format("{} × {} {} of {}", grid.x, grid.y, on_gpu ? "blocks" : "tiles", block.x * block.y),
         "The image divided by the block, rounded up.");
    fact("Guard idles",
         fmt::format("{:.2f}% of {}", 100 * idle_share(image, block), on_gpu ? "threads" : "the tiles' area"),
         "The last blocks overhang the image. Their outside threads return at once, so one launch serves any size.");
}

void draw_gpu_switches(State& state) {
    bool layered = state.engine->backend().has_layers();
    if (ImGui::Checkbox("Layered textures", &layered)) state.use_layout(layered ? Layout::automatic : Layout::lean);
    tooltip("Rays read a stack of 2D layers for each axis, at half the cost of the 3D texture. Off, they read one 3D "
            "texture, which takes less memory.");
    ImGui::SameLine();
    if (ImGui::Checkbox("Interop", &state.try_interop)) state.restart_frames();
    tooltip("The kernel writes straight into OpenGL's pixel buffer. Off, each frame is copied through the host.");
}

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

/// The median of the latest frames that were launched like the last, which keeps the figure readable.
double typical_ms(const std::deque<FrameTimes>& frames, double FrameTimes::* ms) {
    std::vector<double> alike;
    for (auto frame = frames.rbegin(); frame != frames.rend() && alike.size() < 15; ++frame) {
        if (frame->launch != frames.back().launch || frame->size != frames.back().size) break;
        alike.push_back((*frame).*ms);
    }
    std::ranges::sort(alike);
    return alike[alike.size() / 2];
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
    if (!ImPlot::BeginPlot("##times", {-1, lines(plot_lines)}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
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
    if (frames.empty()) {
        // Keeps what is below from jumping while a new volume's first frame is timed.
        ImGui::Dummy({0, 3 * ImGui::GetTextLineHeightWithSpacing() + lines(plot_lines)});
        return;
    }
    const std::array<Series, 3> all_series = series_for(on_gpu);
    const glm::ivec2 size = frames.back().size;
    for (const Series& series : all_series) {
        const bool marks_draft = frames.back().launch.draft && series.ms == &FrameTimes::kernel_ms;
        ImGui::PushStyleColor(ImGuiCol_TextDisabled, series.colour);
        fact(series.name,
             fmt::format("{:.{}f} ms{}", typical_ms(frames, series.ms), on_gpu ? 3 : 1,
                         marks_draft ? fmt::format(", draft {} × {}", size.x, size.y) : ""),
             series.help);
        ImGui::PopStyleColor();
    }
    draw_plot(frames, all_series);
}

} // namespace

void step_block(State& state, glm::ivec2 steps) {
    Block block = state.typed_block;
    for (int axis = 0; axis < 2; ++axis) {
        if (steps[axis] != 0)
            block[axis] = std::clamp(steps[axis] > 0 ? block[axis] * 2 : block[axis] / 2, 1, longest_typed_side);
    }
    state.type_block(block);
}

void draw_launch_panel(State& state) {
    const bool on_gpu = state.engine->backend_kind() == BackendKind::cuda;
    ImGui::SeparatorText("Launch");
    fact(on_gpu ? "GPU" : "CPU", state.engine->backend().device_name());
    draw_shape(state, on_gpu);
    if (on_gpu) draw_gpu_switches(state);
    ImGui::SeparatorText("Frame time");
    ImGui::Checkbox("Render continuously", &state.continuous);
    tooltip("Keep casting the same view, to watch what the block size does (Space).");
    draw_times(state, on_gpu);
}

} // namespace raydepth::app
