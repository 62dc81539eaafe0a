#include "app/viewer/panels/launch_tabs.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <ranges>

namespace raydepth::app {
namespace {

void draw_shape(State& state, bool on_gpu, glm::ivec3 voxels) {
    VoxelBlock typed = state.typed_voxel_block;
    for (int axis = 0; axis < 3; ++axis) {
        if (block_side(fmt::format("{} {}", on_gpu ? "Block" : "Tile", "xyz"[axis]).c_str(), typed[axis]))
            state.type_block(typed);
    }
    const VoxelBlock block = state.voxel_block;
    if (const auto reason = why_illegal(typed, voxels, state.engine->backend().limits()))
        paragraph(fmt::format("Not launched: {}. {} is still in use.", *reason, size_text(block)), theme::bad);
    const glm::ivec3 grid = grid_covering(voxels, block);
    fact("Grid", fmt::format("{} × {} × {}", grid.x, grid.y, grid.z), "The voxels divided by the block, rounded up.");
    fact("Guard idles", fmt::format("{:.2f}%", 100 * idle_share(voxels, block)));
}

void draw_times(State& state) {
    VoxelTrial& trial = state.voxel_trial;
    const glm::vec2 half(share_of_line(2), 0);
    const bool is_sweeping = trial.blocks_left() > 0;
    if (ImGui::Button(
            (is_sweeping ? fmt::format("Stop, {} left###all", trial.blocks_left()) : "Time all shapes###all").c_str(),
            half))
        is_sweeping ? trial.stop() : trial.want_all();
    ImGui::SameLine();
    ImGui::BeginDisabled(trial.times().empty());
    if (ImGui::Button("Export CSV", half)) state.save_csv(trial.as_csv());
    ImGui::EndDisabled();
    for (int index = 0; const auto& [block, ms] : trial.times() | std::views::take(3)) {
        if (text_choice(index++, fmt::format("{:.2f} ms with {}", ms, size_text(block)))) state.type_block(block);
        tooltip("The fastest so far from this direction. Click one to use it.");
    }
}

} // namespace

void draw_voxel_tab(State& state) {
    const bool on_gpu = state.engine->backend_kind() == BackendKind::cuda;
    const glm::ivec3 voxels = VoxelTrial::timed_voxels(*state.engine).size;
    if (!state.rest.is_moving()) state.voxel_trial.want(state.engine, state.shot, state.voxel_block);
    ImGui::PushID("voxels");
    fact("Voxels", fmt::format("{} × {} × {}", voxels.x, voxels.y, voxels.z),
         "A nearest depth volume casts a ray to each voxel, from a guarded 3D grid. The CPU is timed on the middle of "
         "the volume.");
    draw_shape(state, on_gpu, voxels);
    const std::optional<double> ms = state.rest.is_moving() ? std::nullopt : state.voxel_trial.ms_of(state.voxel_block);
    fact(on_gpu ? "Kernel" : "Casting", ms ? fmt::format("{:.2f} ms", *ms) : "...");
    draw_times(state);
    ImGui::PopID();
}

} // namespace raydepth::app
