#include "core/condensed.hpp"

#include "core/cubic.hpp"

#include <cmath>

namespace raydepth::condensed {

// A slice adds to a ray over the two steps around it, with a weight that falls linearly. Its value anywhere along
// that stretch is interpolated, cubically, from its values where the ray meets the layers.
Weights weights() {
    constexpr int steps = 500;
    Weights table{};
    for (int layer = 0; layer < period_layers; ++layer) {
        const double place = static_cast<double>(layer - lead_layers) * period_slices / period_layers;
        for (int tap = 0; tap <= 2 * reach_slices; ++tap) {
            const int slice = middle_slice(layer) + tap - reach_slices;
            double sum = 0;
            for (int step = -steps; step <= steps; ++step) {
                const double along = static_cast<double>(step) / steps;
                sum += (1 - std::abs(along)) * cubic_kernel((slice + along - place) * period_layers / period_slices);
            }
            table[layer][tap] = static_cast<float>(sum / steps * period_layers / period_slices);
        }
    }
    return table;
}

} // namespace raydepth::condensed
