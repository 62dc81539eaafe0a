#include "cpu/air_maps.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace raydepth::cpu {
namespace {

/// A row of cubes is summarised column by column first, since that vectorises.
class CubeRow {
public:
    explicit CubeRow(int cubes)
        : sums_(static_cast<std::size_t>(cubes) * cube_side), lows_(sums_.size()), highs_(sums_.size()) {}

    void summarise(const DensityGrid& density, int y, int z, Cube* cubes) {
        std::ranges::fill(sums_, 0);
        std::ranges::fill(lows_, 0xFFFF);
        std::ranges::fill(highs_, 0);
        for (int line = 0; line < cube_side * cube_side; ++line)
            take(density.row(y * cube_side + line % cube_side, z * cube_side + line / cube_side));
        for (std::size_t x = 0; x < sums_.size(); x += cube_side) {
            const auto part = [x](const auto& columns) { return std::span(columns).subspan(x, cube_side); };
            *cubes++ = {static_cast<float>(std::reduce(part(sums_).begin(), part(sums_).end())) /
                            (cube_side * cube_side * cube_side),
                        static_cast<float>(std::ranges::min(part(lows_))),
                        static_cast<float>(std::ranges::max(part(highs_)))};
        }
    }

private:
    void take(const std::uint16_t* row) {
        const std::size_t count = sums_.size();
#pragma omp simd
        for (std::size_t x = 0; x < count; ++x) {
            const std::uint16_t level = row[x], low = lows_[x], high = highs_[x];
            sums_[x] += level;
            lows_[x] = level < low ? level : low;
            highs_[x] = level > high ? level : high;
        }
    }

    std::vector<int> sums_;
    std::vector<std::uint16_t> lows_;
    std::vector<std::uint16_t> highs_;
};

} // namespace

AirMaps::AirMaps(const DensityGrid& density) {
    const glm::ivec3 size = density.size();
    const Grid grid{.size = size / cube_side};
    Buffer<Cube> cubes(grid.voxel_count());
    tbb::parallel_for(0, grid.size.z, [&](int z) {
        CubeRow row(grid.size.x);
        for (int y = 0; y < grid.size.y; ++y) row.summarise(density, y, z, cubes.data() + grid.offset_of({0, y, z}));
    });

    const std::array<std::ptrdiff_t, 3> strides{1, grid.size.x, std::ptrdiff_t{grid.size.x} * grid.size.y};
    for (int major = 0; major < 3; ++major) {
        const int u = u_axis(major), v = v_axis(major);
        const AirMapper mapper{.cubes = cubes.data(),
                               .counts = {grid.size[u], grid.size[v], grid.size[major]},
                               .strides = {strides[u], strides[v], strides[major]},
                               .density_per_unit = density.full_scale() / top_level,
                               .rounding = 1};
        const std::array<int, 3> counts = air_map_size(size[u], size[v], size[major]);
        const Grid cells{.size = {counts[0], counts[1], counts[2]}};
        std::vector<float>& entries = entries_[major];
        entries.resize(cells.voxel_count());
        tbb::parallel_for(0, cells.size.z, [&](int group) {
            for (int j = 0; j < cells.size.y; ++j) {
                for (int i = 0; i < cells.size.x; ++i)
                    entries[cells.offset_of({i, j, group})] = mapper.entry(i, j, group);
            }
        });
        maps_[major] = {entries.data(), static_cast<unsigned>(cells.size.x), static_cast<unsigned>(cells.size.y)};
    }
}

} // namespace raydepth::cpu
