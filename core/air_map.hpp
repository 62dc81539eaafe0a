#pragma once

// Where a ray may cross a whole group of slices without sampling them.
//
// Air is noise of density 0.001 to 0.05 that adds up along a ray, so it cannot be dropped: the map holds its mean.

#include "core/slice_ray.hpp"

#include <array>
#include <cstddef>

namespace raydepth {

/// The side of a Cube, and of an AirMap's cell within a slice.
inline constexpr int cube_side = 4;

/// A summary of cube_side cubed samples, in the units of a Sampler.
struct Cube {
    float mean;
    float lowest;
    float highest;
};

/// A map for the slices across one axis. It owns nothing.
struct AirMap {
    /// A group's sum if all that a ray through the cell can reach is even air, minus that sum if it is all one value,
    /// and otherwise 0. Cells along u are fastest, then along v, then groups.
    const float* entries;
    unsigned width;
    unsigned height;

    /// Cells at the volume's faces hold 0, so every place outside is sent to one of them.
    RAYDEPTH_SHARED float at(int group, float u, float v) const {
        const auto cell = [](float place, unsigned count) {
            const auto index = static_cast<unsigned>(static_cast<int>(place * (1.0F / cube_side)));
            return index < count - 1 ? index : count - 1;
        };
        return entries[(group * height + cell(v, height)) * width + cell(u, width)];
    }
};

/// Turns the whole cubes of a volume into the entries of an AirMap.
struct AirMapper {
    const Cube* cubes;
    std::array<int, 3> counts; ///< Along u, v and the major axis, as are the strides.
    std::array<std::ptrdiff_t, 3> strides;
    float density_per_unit;
    float rounding; ///< How far rounding alone sets two samples apart.

    RAYDEPTH_SHARED float entry(int i, int j, int group) const {
        // No voxel of air is denser than the first, nor do its cubes' means differ by the second. Foam is as light as
        // noisy air, but has edges that a mean would blur.
        constexpr float densest_air = 0.05F, air_unevenness = 0.005F;
        constexpr int cubes_per_group = group_slices / cube_side;
        // From the middle of a group a ray drifts 3.5 voxels at most, and its filter reaches half a voxel further:
        // into the neighbouring cubes. Only the fringe of a steep ray's outermost sample can pass them.
        const bool has_neighbours =
            i > 0 && j > 0 && i + 1 < counts[0] && j + 1 < counts[1] && (group + 1) * cubes_per_group <= counts[2];
        if (!has_neighbours) return 0;

        const Cube* centre = cubes + i * strides[0] + j * strides[1] + strides[2] * group * cubes_per_group;
        float sum = 0, lowest = centre->lowest, highest = centre->highest, least_mean = highest, most_mean = lowest;
        for (int along = 0; along < cubes_per_group; ++along, centre += strides[2]) {
            sum += cube_side * centre->mean;
            for (int neighbour = 0; neighbour < 9; ++neighbour) {
                const Cube& cube = centre[(neighbour % 3 - 1) * strides[0] + (neighbour / 3 - 1) * strides[1]];
                lowest = lesser(lowest, cube.lowest);
                highest = greater(highest, cube.highest);
                least_mean = lesser(least_mean, cube.mean);
                most_mean = greater(most_mean, cube.mean);
            }
        }
        sum = greater(sum, 1e-30F); // Even a vacuum needs an entry other than 0.
        if (highest - lowest < 1.5F * rounding) return -sum;
        const bool is_air =
            highest * density_per_unit <= densest_air && (most_mean - least_mean) * density_per_unit < air_unevenness;
        return is_air ? sum : 0;
    }
};

/// The cells along u and v, and the groups, of the map for a stack of slices of this size.
constexpr std::array<int, 3> air_map_size(int width, int height, int slices) {
    return {width < cube_side ? 1 : width / cube_side, height < cube_side ? 1 : height / cube_side,
            groups_covering(slices)};
}

} // namespace raydepth
