#include "bench/volumes.hpp"

#include <algorithm>

namespace raydepth::bench {

VolumeResult time_volumes(const Engine& engine, ShotRequest request, int step_deg, Progress& progress) {
    constexpr double slow_ms = 5;
    constexpr std::size_t most_laps = 7;
    for (int gantry = 0; gantry < 360; gantry += step_deg) request.gantry_deg.push_back(gantry);
    const std::vector<Shot> shots = request.resolve(engine.volume());
    const Grid& grid = engine.volume().grid;
    VolumeResult result{engine.sweeps(shots.front(), grid) ? "sweep" : "a ray to each voxel", request.interpolation,
                        shots.size()};

    Progress unseen;
    Buffer<float> depth_mm(grid.voxel_count());
    const auto cast = [&](const Shot& shot, std::span<float> out) {
        return engine.depth_to(shot, grid, engine.backend().preferred_voxel_block(), out, unseen);
    };
    const bool on_gpu = engine.backend_kind() == BackendKind::cuda;
    std::vector<double> times_ms;
    progress.begin("Depth volumes", shots.size());
    for (const Shot& shot : shots) {
        // A GPU idles while its result is checked, so it is timed on launches that follow one another.
        std::vector<double> laps_ms{cast(shot, depth_mm.span())};
        while (on_gpu && laps_ms.size() < most_laps && (laps_ms.size() < 2 || laps_ms.back() < slow_ms))
            laps_ms.push_back(cast(shot, {}));
        times_ms.push_back(spread_of(laps_ms).median);

        Errors errors;
        errors.add(exact_voxels(engine, shot, checked_voxels), depth_mm.span());
        const std::vector<double> figures_mm = errors.figures_mm();
        result.worst_errors_mm.resize(figures_mm.size());
        std::ranges::transform(figures_mm, result.worst_errors_mm, result.worst_errors_mm.begin(), std::ranges::max);
        progress.advance();
    }
    const auto slowest = std::ranges::max_element(times_ms);
    result.slowest_ms = *slowest;
    result.slowest_gantry_deg = shots[slowest - times_ms.begin()].angles.gantry_deg;
    result.ms = spread_of(times_ms);
    return result;
}

} // namespace raydepth::bench
