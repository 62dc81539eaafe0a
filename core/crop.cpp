#include "core/crop.hpp"

#include "core/error.hpp"

#include <algorithm>

namespace raydepth {
namespace {

/// For each axis of the grid, the patient's axis that it runs most nearly along.
std::array<int, 3> patient_axes(const Grid& grid) {
    const auto fit = [&](const std::array<int, 3>& axes) {
        return std::abs(grid.steps_mm[0][axes[0]] * grid.steps_mm[1][axes[1]] * grid.steps_mm[2][axes[2]]);
    };
    std::array axes{0, 1, 2}, best = axes;
    while (std::ranges::next_permutation(axes).found) best = std::ranges::max(best, axes, {}, fit);
    return best;
}

} // namespace

VoxelBox Crop::voxels_of(const Grid& grid) const {
    constexpr double hair = 1e-6; // A face that is typed to lie on a centre keeps that voxel.
    VoxelBox box;
    for (int axis = 0; const int along : patient_axes(grid)) {
        const double last = grid.size[axis] - 1;
        const auto index_at = [&](double mm) {
            return last / 2 + (mm - grid.centre_mm()[along]) / grid.steps_mm[axis][along];
        };
        const auto [from, to] = std::minmax({index_at(low_mm[along]), index_at(high_mm[along])});
        const double low = std::max(std::ceil(from - hair), 0.0), high = std::min(std::floor(to + hair), last);
        if (low > high) throw Error("--crop {} holds no voxel; the CT spans {}", text(), widest_crop(grid).text());
        box.low[axis] = static_cast<int>(low);
        box.size[axis++] = static_cast<int>(high - low) + 1;
    }
    return box;
}

std::string Crop::text() const {
    const auto end = [](double mm) { return std::isfinite(mm) ? fmt::format("{:.10g}", mm) : ""; };
    const auto range = [&](int axis) { return end(low_mm[axis]) + ":" + end(high_mm[axis]); };
    return fmt::format("{},{},{}", range(0), range(1), range(2));
}

Crop widest_crop(const Grid& grid) {
    glm::dvec3 reach_mm(0);
    for (int axis = 0; const int along : patient_axes(grid)) {
        reach_mm[along] = std::abs(grid.steps_mm[axis][along]) * (grid.size[axis] - 1) / 2;
        ++axis;
    }
    return {grid.centre_mm() - reach_mm, grid.centre_mm() + reach_mm};
}

} // namespace raydepth
