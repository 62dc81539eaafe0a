#pragma once

// What lets a ray pass over the parts of a ValueGrid that cannot show.

#include "core/value_grid.hpp"

#include <span>
#include <vector>

namespace raydepth {

/// Brick b holds the places from brick_side b - 1 up to the next brick's, and so knows of brick_side + 1 voxels.
inline constexpr int brick_side = 4;
/// A pile is this many bricks along each side.
inline constexpr int pile_bricks = 4;

/// The range of the codes in each brick, x fastest.
struct Bricks {
    explicit Bricks(const ValueGrid& values);

    /// For each brick, how many bricks away the nearest one that shows is, along the axis on which it is farthest.
    /// `shown_below[code]` counts the lesser codes that show, and goes one past the top code.
    std::vector<std::uint8_t> clearances(std::span<const int> shown_below) const;

    glm::ivec3 counts;
    std::vector<std::uint16_t> lowest;
    std::vector<std::uint16_t> highest;
    glm::ivec3 pile_counts;
    std::vector<std::uint16_t> pile_highest;
};

} // namespace raydepth
