#include "core/overrides.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace raydepth {
namespace {

void apply(const Override& change, int y, int z, std::span<float> row) {
    auto gap = row.begin();
    for (const Run& run : change.mask->row(y, z)) {
        const auto begin = row.begin() + run.begin, end = row.begin() + run.end;
        std::fill(change.outside ? gap : begin, change.outside ? begin : end, change.density);
        gap = end;
    }
    if (change.outside) std::fill(gap, row.end(), change.density);
}

} // namespace

Volume overridden_densities(const Volume& volume, const Calibration& calibration, std::span<const Override> overrides) {
    const Grid& grid = volume.grid;
    std::vector<float> table(1 << 16);
    for (std::size_t bits = 0; bits < table.size(); ++bits)
        table[bits] = static_cast<float>(calibration.density(static_cast<std::int16_t>(bits)));
    const auto density_of = [&]<class T>(T value) {
        return std::is_integral_v<T> ? table[static_cast<std::uint16_t>(value)]
                                     : static_cast<float>(calibration.density(value));
    };

    Buffer<float> densities(grid.voxel_count());
    const auto fill = [&](const auto& values) {
        tbb::parallel_for(0, grid.size.z, [&](int z) {
            for (int y = 0; y < grid.size.y; ++y) {
                const std::size_t first = grid.offset_of({0, y, z});
                const std::span row = densities.span().subspan(first, grid.size.x);
                std::ranges::transform(values.span().subspan(first, grid.size.x), row.begin(), density_of);
                for (const Override& change : overrides) apply(change, y, z, row);
            }
        });
    };
    std::visit(fill, volume.values);
    return {.grid = grid, .values = std::move(densities)};
}

} // namespace raydepth
