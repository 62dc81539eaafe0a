#pragma once

#include "core/host_device.hpp"

#include <algorithm>
#include <cmath>

namespace raydepth {

/// A summary of some depths, or differences of depth. Summaries can be merged in any order.
struct DepthStats {
    float min_mm = HUGE_VALF;
    float max_mm = -HUGE_VALF;
    double count = 0;
    double sum = 0;
    double squares = 0;

    RAYDEPTH_SHARED static DepthStats of(float mm) { return {mm, mm, 1, mm, double{mm} * mm}; }
    RAYDEPTH_SHARED DepthStats operator+(const DepthStats& other) const {
        return {lesser(min_mm, other.min_mm), greater(max_mm, other.max_mm), count + other.count, sum + other.sum,
                squares + other.squares};
    }
    void add(float mm) { *this = *this + of(mm); }

    double mean_mm() const { return sum / count; }
    double rms_mm() const { return std::sqrt(squares / count); }
    /// The standard deviation.
    double spread_mm() const { return std::sqrt(std::max(squares / count - mean_mm() * mean_mm(), 0.0)); }
};

} // namespace raydepth
