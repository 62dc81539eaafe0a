#pragma once

#include "core/volume.hpp"

#include <cmath>
#include <string>

namespace raydepth {

/// The part of patient space (LPS, mm) that is kept. An end that is not finite is open.
struct Crop {
    glm::dvec3 low_mm{-HUGE_VAL};
    glm::dvec3 high_mm{HUGE_VAL};

    bool operator==(const Crop&) const = default;

    /// The voxels whose centres it holds. The box follows the grid's axes, so on a tilted grid it leans, and meets
    /// these figures on the lines through the volume's centre. Throws Error if it holds none.
    VoxelBox voxels_of(const Grid& grid) const;
    Crop moved(const glm::dvec3& by_mm) const { return {low_mm + by_mm, high_mm + by_mm}; }

    /// As --crop takes it: "-100:100,:120,:".
    std::string text() const;
};

/// From the first voxel's centre to the last one's, measured as a Crop is.
Crop widest_crop(const Grid& grid);

} // namespace raydepth
