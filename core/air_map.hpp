#pragma once

#include "core/density.hpp"

#include <vector>

namespace raydepth {

/// Where rays with one major axis may cross a whole group of slices with a single fetch.
///
/// Air is noise of density 0.001 to 0.05 that adds up along a ray, so it cannot be dropped. An entry is the sum over
/// the group of its cell's mean, as a share of full scale, if everything that a ray through the cell can reach is even
/// air. Elsewhere it is 0: take the samples.
struct AirMap {
    glm::ivec3 size; ///< Cells along u and v, and groups.
    std::vector<float> sums;
};

std::array<AirMap, 3> map_air(const DensityGrid& density);

} // namespace raydepth
