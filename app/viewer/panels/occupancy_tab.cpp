#include "app/viewer/panels/launch_tabs.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"
#include "core/sample_count.hpp"

namespace raydepth::app {
namespace {

void draw_warps(const State& state, const Occupancy& occupancy) {
    const BlockFit fit = fit_of(state.shot.size, state.launch.block, occupancy);
    fact("Warps", fmt::format("{} a block, {} lanes idle", fit.warps, fit.idle_lanes),
         "Threads run in warps of 32. A block that is no multiple of 32 leaves lanes of its last warp idle.");
    fact("Registers", fmt::format("{} a thread", occupancy.registers),
         "A multiprocessor's registers are shared out among all the threads that it holds.");
    fact("Blocks an SM", fmt::format("{}, as {} run out", occupancy.blocks, fit.scarcest),
         "How many of these blocks a multiprocessor (SM) holds at once, and why it holds no more.");
    fact(
        "Occupancy",
        fmt::format("{:.0f}%: {} of {} warps", 100 * fit.occupancy, fit.warps * occupancy.blocks, occupancy.most_warps),
        "Resident warps, of the most that a multiprocessor can hold. While one waits for a texture, "
        "another runs. More helps only until those waits are hidden.");
    fact("Waves", fmt::format("{:.2f} over {} SMs", fit.waves, occupancy.multiprocessors),
         "The grid's blocks, divided by those that all multiprocessors hold at once. In the last wave the GPU "
         "empties, which costs more the fewer waves there are.");
}

void draw_rate(const State& state) {
    const std::deque<FrameTimes>& frames = state.log.frames();
    const bool is_timed =
        !frames.empty() && frames.back().launch == state.launch && frames.back().size == state.shot.size;
    const double samples = estimate_samples(state.engine->rays_of(state.shot));
    fact("Samples",
         is_timed
             ? fmt::format("{:.3g} billion a second", samples / state.log.typical(&FrameTimes::kernel_ms).median / 1e6)
             : "timed on full frames",
         "A sample for each slice that each ray crosses. Air, and slices that are merged or swept, cost less than "
         "that.");
}

void draw_limits(const BlockLimits& limits, const Occupancy& occupancy) {
    ImGui::SeparatorText("The device's limits");
    fact("Block", fmt::format("{} threads, {} × {}", limits.threads, limits.shape.x, limits.shape.y));
    fact("Grid", fmt::format("{} × {}", limits.grid.x, limits.grid.y));
    fact("Each SM", fmt::format("{} warps, {} blocks, {} registers", occupancy.most_warps, occupancy.most_blocks,
                                occupancy.most_registers));
}

} // namespace

void draw_occupancy_tab(const State& state) {
    const Backend& backend = state.engine->backend();
    const std::optional<Occupancy> occupancy = state.engine->occupancy(state.shot, state.launch.block);
    if (occupancy) draw_warps(state, *occupancy);
    if (!state.shot.look.samples_hu()) draw_rate(state);
    if (occupancy) {
        draw_limits(backend.limits(), *occupancy);
        return;
    }
    paragraph("Warps, registers and occupancy belong to a GPU. Here each thread takes one tile after another: small "
              "tiles share the work evenly, and large ones prepare less often.",
              theme::dim);
}

} // namespace raydepth::app
