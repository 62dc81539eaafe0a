#pragma once

#include "core/stopwatch.hpp"

#include <algorithm>

namespace raydepth::app {

/// Tells whether something that may change every frame has come to rest.
template <class Value>
class Rest {
public:
    /// Returns whether it has changed.
    bool watch(const Value& value) {
        if (value == last_) return false;
        last_ = value;
        since_change_ = {};
        return true;
    }
    double seconds_left() const { return std::max(rest_ms - since_change_.elapsed_ms(), 0.0) / 1000; }
    bool is_moving() const { return seconds_left() > 0; }

private:
    static constexpr double rest_ms = 120;
    Value last_{};
    Stopwatch since_change_;
};

} // namespace raydepth::app
