#include "app/viewer/panels/histogram.hpp"

#include "app/viewer/theme.hpp"

#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace raydepth::app {

void plot_histogram(std::span<const float> sorted_sample, double low, double high, double top) {
    constexpr int bins = 96;
    const double width = (high - low) / bins;
    std::array<double, bins> centres{}, heights{};
    for (int bin = 0; bin < bins; ++bin) {
        centres[bin] = low + (bin + 0.5) * width;
        const auto count = std::ranges::lower_bound(sorted_sample, low + (bin + 1.0001) * width) -
                           std::ranges::lower_bound(sorted_sample, low + bin * width);
        heights[bin] = top * std::log1p(count) / std::log1p(sorted_sample.size());
    }
    ImPlot::SetNextFillStyle(theme::cool, 0.35F);
    ImPlot::PlotShaded("Voxels", centres.data(), heights.data(), bins);
}

} // namespace raydepth::app
