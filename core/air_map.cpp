#include "core/air_map.hpp"

#include "core/slice_ray.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>

namespace raydepth {
namespace {

constexpr int side = air_cell_voxels;
constexpr int cubes_per_group = group_slices / side;

/// No voxel of air is denser than this.
constexpr float densest_air = 0.05F;
/// Nor do its cubes' means differ by more. Foam is as light as noisy air, but has edges that a mean would blur.
constexpr float air_unevenness = 0.005F;

/// The mean level of each cube of voxels, or infinity for one that holds more than air.
struct Cubes {
    Grid grid;
    std::vector<float> means;
};

Cubes summarise(const DensityGrid& density) {
    const glm::ivec3 size = density.size() / side;
    const auto densest_level = static_cast<int>(densest_air / density.full_scale() * DensityGrid::top_level);
    Cubes cubes{.grid = {.size = size}};
    cubes.means.resize(cubes.grid.voxel_count());
    tbb::parallel_for(0, size.z, [&](int z) {
        std::vector<int> sums(static_cast<std::size_t>(size.x) * side), peaks(sums.size());
        for (int y = 0; y < size.y; ++y) {
            std::ranges::fill(sums, 0);
            std::ranges::fill(peaks, 0);
            for (int line = 0; line < side * side; ++line) {
                const std::uint16_t* row = density.row(y * side + line % side, z * side + line / side);
                for (std::size_t x = 0; x < sums.size(); ++x) {
                    sums[x] += row[x];
                    peaks[x] |= densest_level - row[x]; // Negative once any voxel is denser.
                }
            }
            for (int x = 0; x < size.x; ++x) {
                int sum = 0, peak = 0;
                for (int column = x * side; column < (x + 1) * side; ++column) {
                    sum += sums[column];
                    peak |= peaks[column];
                }
                cubes.means[cubes.grid.offset_of({x, y, z})] =
                    peak < 0 ? std::numeric_limits<float>::infinity() : static_cast<float>(sum) / (side * side * side);
            }
        }
    });
    return cubes;
}

AirMap map_axis(const Cubes& cubes, const DensityGrid& density, int major) {
    const int u = u_axis(major), v = v_axis(major);
    const glm::ivec3 cube_counts = cubes.grid.size;
    const std::array<std::ptrdiff_t, 3> strides{1, cube_counts.x, std::ptrdiff_t{cube_counts.x} * cube_counts.y};
    const float tolerance = air_unevenness / density.full_scale() * DensityGrid::top_level;
    const Grid cells{
        .size = {std::max(cube_counts[u], 1), std::max(cube_counts[v], 1), groups_covering(density.size()[major])}};
    AirMap map{.size = cells.size, .sums = std::vector<float>(cells.voxel_count())};

    // From the middle of a group a ray drifts 3.5 voxels at most, and its filter reaches half a voxel further: into
    // the neighbouring cubes and no more. Cells at the volume's faces lack those neighbours, and stay 0.
    const auto entry = [&](const float* centre) {
        float lowest = *centre, highest = *centre, sum = 0;
        for (int along = 0; along < cubes_per_group; ++along, centre += strides[major]) {
            sum += *centre;
            for (int neighbour = 0; neighbour < 9; ++neighbour) {
                const float mean = centre[(neighbour % 3 - 1) * strides[u] + (neighbour / 3 - 1) * strides[v]];
                lowest = std::min(lowest, mean);
                highest = std::max(highest, mean);
            }
        }
        // Even a vacuum needs an entry above 0.
        return highest < lowest + tolerance ? std::max(sum * side / DensityGrid::top_level, 1e-30F) : 0;
    };
    tbb::parallel_for(0, cube_counts[major] / cubes_per_group, [&](int group) {
        const float* layer = cubes.means.data() + strides[major] * group * cubes_per_group;
        for (int j = 1; j < cube_counts[v] - 1; ++j) {
            for (int i = 1; i < cube_counts[u] - 1; ++i) {
                map.sums[cells.offset_of({i, j, group})] = entry(layer + i * strides[u] + j * strides[v]);
            }
        }
    });
    return map;
}

} // namespace

std::array<AirMap, 3> map_air(const DensityGrid& density) {
    const Cubes cubes = summarise(density);
    return {map_axis(cubes, density, 0), map_axis(cubes, density, 1), map_axis(cubes, density, 2)};
}

} // namespace raydepth
