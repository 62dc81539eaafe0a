#pragma once

#include <algorithm>
#include <vector>

namespace raydepth {

/// Repeated measurements, summed up so that an outlier has no say.
struct Spread {
    double median = 0;
    double low = 0;  ///< The 10th percentile.
    double high = 0; ///< The 90th.
};

/// There must be at least one value.
inline Spread spread_of(std::vector<double> values) {
    std::ranges::sort(values);
    const std::size_t count = values.size();
    return {(values[(count - 1) / 2] + values[count / 2]) / 2, values[count / 10], values[count * 9 / 10]};
}

} // namespace raydepth
