#pragma once

#include <span>

namespace raydepth::app {

/// Shades the current plot by how common each value from `low` to `high` is, on a logarithmic scale that ends at `top`.
void plot_histogram(std::span<const float> sorted_sample, double low, double high, double top);

} // namespace raydepth::app
