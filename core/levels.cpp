#include "core/levels.hpp"

#include <algorithm>
#include <cmath>

namespace raydepth {

Levels::Levels(Calibration calibration, const ValueRange& values)
    : calibration_(std::move(calibration)),
      // A whole number of levels to a density of 1, so that water is exact.
      scale_(65536 *
             std::floor(top_level / std::max(calibration_.greatest_density(values.lowest, values.highest), 1.0))),
      table_(65536) {
    const auto whole = [](double value) { return static_cast<int>(std::clamp(value, -32768.0, 32767.0)); };
    for (int hu = whole(values.lowest); hu <= whole(values.highest); ++hu) {
        table_[static_cast<std::uint16_t>(hu)] = fine(static_cast<float>(hu));
    }
}

} // namespace raydepth
