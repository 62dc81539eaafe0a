#include "core/bricks.hpp"

#include "core/block.hpp"

#include <tbb/parallel_for.h>

namespace raydepth {
namespace {

constexpr int farthest_bricks = 16;

/// Lowers each of `count` clearances to what those up to `before` and `after` strides away allow.
void look_along(const std::uint8_t* in, std::uint8_t* out, std::ptrdiff_t count, std::ptrdiff_t stride, int before,
                int after) {
    std::copy_n(in, count, out);
    for (int step = -std::min(before, farthest_bricks - 1); step <= std::min(after, farthest_bricks - 1); ++step) {
        const auto distance = static_cast<std::uint8_t>(std::abs(step));
        const std::uint8_t* other = in + step * stride;
#pragma omp simd
        for (std::ptrdiff_t at = 0; at < count; ++at) {
            const std::uint8_t through = other[at] > distance ? other[at] : distance;
            out[at] = through < out[at] ? through : out[at];
        }
    }
}

} // namespace

Bricks::Bricks(const ValueGrid& values)
    : counts(values.grid().size / brick_side + 1), lowest(VoxelBox{.size = counts}.voxel_count()),
      highest(lowest.size()), pile_counts(grid_covering(counts, glm::ivec3(pile_bricks))),
      pile_highest(VoxelBox{.size = pile_counts}.voxel_count()) {
    const glm::ivec3 size = values.grid().size;
    const VoxelBox bricks{.size = counts}, piles{.size = pile_counts};
    const auto summarise_row = [&](int j, int k, std::vector<std::uint16_t>& lows, std::vector<std::uint16_t>& highs) {
        std::ranges::fill(lows, 65535);
        std::ranges::fill(highs, 0);
        for (int z = brick_side * k - 1; z < std::min(brick_side * (k + 1), size.z); ++z) {
            for (int y = brick_side * j - 1; y < std::min(brick_side * (j + 1), size.y); ++y) {
                const std::uint16_t* row = values.row(y, z) - 1;
                std::transform(row, row + size.x + 1, lows.begin(), lows.begin(), std::ranges::min);
                std::transform(row, row + size.x + 1, highs.begin(), highs.begin(), std::ranges::max);
            }
        }
        for (int i = 0; i < counts.x; ++i) {
            const std::size_t at = bricks.offset_of({i, j, k});
            lowest[at] = std::ranges::min(std::span(lows).subspan(brick_side * i, brick_side + 1));
            highest[at] = std::ranges::max(std::span(highs).subspan(brick_side * i, brick_side + 1));
            std::uint16_t& pile = pile_highest[piles.offset_of(glm::ivec3(i, j, k) / pile_bricks)];
            pile = std::max(pile, highest[at]);
        }
    };
    tbb::parallel_for(0, pile_counts.z, [&](int pile) {
        std::vector<std::uint16_t> lows(brick_side * counts.x + 1), highs(lows.size());
        for (int k = pile * pile_bricks; k < std::min((pile + 1) * pile_bricks, counts.z); ++k) {
            for (int j = 0; j < counts.y; ++j) summarise_row(j, k, lows, highs);
        }
    });
}

std::vector<std::uint8_t> Bricks::clearances(std::span<const int> shown_below) const {
    const std::ptrdiff_t plane = std::ptrdiff_t{counts.x} * counts.y;
    std::vector<std::uint8_t> within_planes(lowest.size()), all(lowest.size());
    tbb::parallel_for(0, counts.z, [&](int k) {
        std::vector<std::uint8_t> padded(counts.x + 2 * farthest_bricks, farthest_bricks);
        std::uint8_t *own = &padded[farthest_bricks], *within_rows = &all[k * plane];
        for (std::ptrdiff_t first = 0; first < plane; first += counts.x) {
            const std::uint16_t *low = &lowest[k * plane + first], *high = &highest[k * plane + first];
            for (int i = 0; i < counts.x; ++i)
                own[i] = shown_below[high[i] + 1] > shown_below[low[i]] ? 0 : farthest_bricks;
            look_along(own, within_rows + first, counts.x, 1, farthest_bricks, farthest_bricks);
        }
        for (std::ptrdiff_t j = 0; j < counts.y; ++j) {
            look_along(within_rows + j * counts.x, &within_planes[k * plane + j * counts.x], counts.x, counts.x,
                       static_cast<int>(j), static_cast<int>(counts.y - 1 - j));
        }
    });
    tbb::parallel_for(0, counts.z, [&](int k) {
        look_along(&within_planes[k * plane], &all[k * plane], plane, plane, k, counts.z - 1 - k);
    });
    return all;
}

} // namespace raydepth
