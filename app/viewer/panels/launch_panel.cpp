#include "app/viewer/panels/launch_tabs.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"
#include "app/viewer/theme.hpp"

#include <algorithm>
#include <utility>

namespace raydepth::app {
namespace {

/// Past every device's limit, so that an illegal block can be tried and explained.
constexpr int longest_typed_side = 4096;

int stepped(int side, int step) {
    return std::clamp(step > 0 ? side * 2 : side / 2, 1, longest_typed_side);
}

void draw_grid(const State& state, bool on_gpu) {
    const glm::ivec2 image = state.shot.size, block = state.launch.block, grid = grid_covering(image, block);
    fact("Image", fmt::format("{} × {} rays", image.x, image.y));
    fact("Grid", fmt::format("{} × {} {} of {}", grid.x, grid.y, on_gpu ? "blocks" : "tiles", block.x * block.y),
         "The image divided by the block, rounded up.");
    fact("Guard idles",
         fmt::format("{:.2f}% of {}", 100 * idle_share(image, block), on_gpu ? "threads" : "the tiles' area"),
         "The last blocks overhang the image. Their outside threads return at once, so one launch serves any size.");
}

void draw_lattices(const State& state, const std::vector<glm::ivec2>& lattices) {
    const auto cells = [](glm::ivec2 size) { return size.x * size.y; };
    const glm::ivec2 largest = std::ranges::max(lattices, {}, cells), block = state.launch.block;
    const glm::ivec2 grid = grid_covering(largest, block);
    fact("Image", fmt::format("{} × {} pixels", state.shot.size.x, state.shot.size.y));
    fact("Lattice",
         fmt::format("{} × {} cells{}", largest.x, largest.y,
                     lattices.size() > 1 ? fmt::format(", 1 of {}", lattices.size()) : ""),
         "The CPU sweeps slices onto a lattice of rays, in cells of 32 × 4, and then warps that to the image. A view "
         "across a diagonal of the volume needs more than one.");
    fact("Grid", fmt::format("{} × {} tiles of {}", grid.x, grid.y, cells(block)),
         "The lattice divided by the tile, rounded up.");
}

void draw_shape(State& state, bool on_gpu) {
    Block typed = state.typed_block;
    if (block_side(on_gpu ? "Block x" : "Tile x", typed.x)) state.type_block(typed);
    if (block_side(on_gpu ? "Block y" : "Tile y", typed.y)) state.type_block(typed);
    const Block block = state.launch.block;
    if (const auto reason = why_illegal(state.typed_block, state.shot.size, state.engine->backend().limits())) {
        paragraph(fmt::format("Not launched: {}. {}x{} is still in use.", *reason, block.x, block.y), theme::bad);
    }
    const std::vector<glm::ivec2> lattices = state.engine->lattices(state.shot);
    lattices.empty() ? draw_grid(state, on_gpu) : draw_lattices(state, lattices);
}

void draw_gpu_switches(State& state) {
    bool layered = state.engine->backend().has_layers();
    if (ImGui::Checkbox("Layered textures", &layered)) {
        state.settings.machine.layout = layered ? Layout::automatic : Layout::lean;
        state.revise();
    }
    tooltip("Rays read a stack of 2D layers for each axis, at half the cost of the 3D texture. Off, they read one 3D "
            "texture, which takes less memory.");
    ImGui::SameLine();
    if (ImGui::Checkbox("Interop", &state.try_interop)) state.restart_frames();
    tooltip("The kernel writes straight into OpenGL's pixel buffer. Off, each frame is copied through the host.");
}

void draw_tabs(State& state) {
    if (!ImGui::BeginTabBar("launch")) return;
    tab("Frame time", false, [&] { draw_time_tab(state); });
    tab("Occupancy", false, [&] { draw_occupancy_tab(state); });
    tab("Sweep", std::exchange(state.wants_sweep_tab, false), [&] { draw_sweep_tab(state); });
    tab("3D", false, [&] { draw_voxel_tab(state); });
    ImGui::EndTabBar();
}

} // namespace

bool block_side(const char* name, int& side) {
    const int before = side;
    row(name, "Type a number, or halve and double it. For the image, the arrow keys do that too.");
    ImGui::PushID(name);
    const float width = share_of_line(3);
    if (ImGui::Button("÷ 2", {width, 0})) side = stepped(side, -1);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    ImGui::DragInt("##side", &side, 0.15F, 1, longest_typed_side, "%d", ImGuiSliderFlags_AlwaysClamp);
    ImGui::SameLine();
    if (ImGui::Button("× 2", {width, 0})) side = stepped(side, 1);
    ImGui::PopID();
    return side != before;
}

void step_block(State& state, glm::ivec2 steps) {
    Block block = state.typed_block;
    for (int axis = 0; axis < 2; ++axis) {
        if (steps[axis] != 0) block[axis] = stepped(block[axis], steps[axis]);
    }
    state.type_block(block);
}

void draw_launch_panel(State& state) {
    const bool on_gpu = state.engine->backend_kind() == BackendKind::cuda;
    fact(on_gpu ? "GPU" : "CPU", state.engine->backend().device_name());
    draw_shape(state, on_gpu);
    if (on_gpu) draw_gpu_switches(state);
    row("Overlay", "Draws the blocks on the picture, or how long each took (G).");
    choose("##overlay", state.overlay_kind);
    draw_tabs(state);
}

} // namespace raydepth::app
