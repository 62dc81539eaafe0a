#include "bench/modes.hpp"

#include "bench/baselines.hpp"
#include "engine/surface.hpp"

namespace raydepth::bench {
namespace {

constexpr std::array levels_hu{300.0, -400.0};

std::vector<Look> looks_to_time() {
    std::vector<Look> looks{{Mode::depth}, {Mode::drr}, {Mode::mip}};
    for (std::size_t preset = 0; preset < names_of<Preset>.size(); ++preset)
        looks.push_back({.mode = Mode::volume, .preset = static_cast<Preset>(preset)});
    for (const double level_hu : levels_hu) looks.push_back({.mode = Mode::surface, .level_hu = level_hu});
    looks.push_back({.mode = Mode::surface, .by_depth = true});
    return looks;
}

double gap_levels(std::span<const float> first, std::span<const float> second) {
    double sum = 0, count = 0;
    for (std::size_t at = 0; at < first.size(); ++at) {
        const auto one = static_cast<int>(first[at]), other = static_cast<int>(second[at]);
        for (const int shift : {0, 8, 16}) sum += std::abs((one >> shift & 255) - (other >> shift & 255));
        count += one + other > 0 ? 3 : 0;
    }
    return sum / std::max(count, 1.0);
}

ModeResult time_look(const Engine& engine, std::span<const Shot> shots, Block block) {
    const Look& look = shots.front().look;
    ModeResult result{look.mode == Mode::depth ? "depth" : look.summary() + (look.by_depth ? ", by depth" : "")};
    std::vector<float> own(shots.front().pixel_count()), textbooks(own.size());
    engine.render(shots.front(), {block}, own);
    std::vector<double> times_ms;
    for (const Shot& shot : shots) times_ms.push_back(engine.time_ms(shot, block));
    result.ms = spread_of(times_ms);
    if (look.mode != Mode::volume || engine.backend_kind() != BackendKind::cuda) return result;

    const Baseline textbook = textbook_compositor(engine, look);
    textbook(engine.rays_of(shots.front()), {16, 16}, textbooks);
    result.gap_levels = gap_levels(own, textbooks);
    times_ms.clear();
    for (const Shot& shot : shots) times_ms.push_back(textbook(engine.rays_of(shot), {16, 16}, textbooks));
    result.textbook_ms = spread_of(times_ms);
    return result;
}

MeshResult time_mesh(const Engine& engine, double level_hu, const Machine& machine) {
    MeshResult result{level_hu};
    std::vector<double> times_ms(5);
    for (double& ms : times_ms) {
        const Mesh mesh = make_surface(engine.scenery()->values, level_hu, engine.crop(), machine).mesh;
        ms = mesh.making_ms;
        result.triangles = mesh.triangles.size();
    }
    result.ms = spread_of(times_ms);
    return result;
}

} // namespace

ModeReport time_modes(const Engine& engine, const ShotRequest& request, const Machine& machine,
                      std::optional<Block> block, Progress& progress) {
    const std::vector<Look> looks = looks_to_time();
    std::vector<Shot> shots = orbit_workload(engine.volume(), request);
    progress.begin("Timing modes", looks.size());
    ModeReport report;
    for (const Look& look : looks) {
        for (Shot& shot : shots) shot.look = look;
        report.pictures.push_back(time_look(engine, shots, block.value_or(engine.preferred_block())));
        progress.advance();
    }
    for (const double level_hu : levels_hu) {
        if (level_hu <= engine.values().highest) report.meshes.push_back(time_mesh(engine, level_hu, machine));
    }
    return report;
}

} // namespace raydepth::bench
