#pragma once

// Catmull-Rom interpolation.

#include <array>
#include <cmath>

namespace raydepth {

/// At `share` of the way from the second of four evenly spaced values to the third, their weights are the sum over
/// powers of `cubic_terms[power]` times `share` to that power.
inline constexpr std::array<std::array<float, 4>, 4> cubic_terms{
    {{0, 1, 0, 0}, {-0.5F, 0, 0.5F, 0}, {1, -2.5F, 2, -0.5F}, {-0.5F, 1.5F, -1.5F, 0.5F}}};

/// The weight of a value that lies `distance` spacings away.
inline double cubic_kernel(double distance) {
    const double away = std::abs(distance), share = away - std::floor(away);
    if (away >= 2) return 0;
    double weight = 0;
    for (int power = 3; power >= 0; --power) weight = weight * share + cubic_terms[power][away < 1 ? 1 : 0];
    return weight;
}

} // namespace raydepth
