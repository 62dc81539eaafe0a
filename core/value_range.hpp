#pragma once

#include "core/calibration.hpp"
#include "core/volume.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace raydepth {

/// What a volume's values span. It is found once, since no calibration changes it.
struct ValueRange {
    double lowest = 0;
    double highest = 0;
    std::size_t saturated = 0; ///< Voxels at the ceiling of a 12-bit scan.
};

ValueRange value_range(const Volume& volume);

std::size_t count_below_table(const Volume& volume, const ValueRange& range, const Calibration& calibration);
std::size_t count_above_table(const Volume& volume, const ValueRange& range, const Calibration& calibration);

/// What a user should know about the volume under this calibration.
/// Throws Error if the calibration is the identity and the values cannot be densities.
std::vector<std::string> survey(const Volume& volume, const ValueRange& range, const Calibration& calibration);

} // namespace raydepth
