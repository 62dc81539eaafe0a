#include "core/value_range.hpp"

#include "core/error.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>

namespace raydepth {
namespace {

template <class Predicate>
std::size_t count_voxels(const Volume& volume, Predicate counts) {
    std::atomic<std::size_t> total = 0;
    const auto count_in = [&](const auto& values) {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, values.size(), 1 << 16), [&](const auto& range) {
            total += std::ranges::count_if(values.span().subspan(range.begin(), range.size()), counts);
        });
    };
    std::visit(count_in, volume.values);
    return total;
}

template <class T>
ValueRange extremes(std::span<const T> values, const Grid& grid) {
    std::vector<T> lows(grid.size.z), highs(grid.size.z);
    tbb::parallel_for(0, grid.size.z, [&](int z) {
        const T* slice = values.data() + grid.slice_voxels() * z;
        const std::size_t count = grid.slice_voxels();
        T low = slice[0], high = slice[0];
#pragma omp simd reduction(min : low) reduction(max : high)
        for (std::size_t index = 0; index < count; ++index) {
            low = slice[index] < low ? slice[index] : low;
            high = slice[index] > high ? slice[index] : high;
        }
        lows[z] = low;
        highs[z] = high;
    });
    return {static_cast<double>(std::ranges::min(lows)), static_cast<double>(std::ranges::max(highs))};
}

} // namespace

ValueRange value_range(const Volume& volume) {
    ValueRange range =
        std::visit([&](const auto& values) { return extremes(values.span(), volume.grid); }, volume.values);
    // Twelve bits end at 3071 HU with the usual intercept of -1024, and at 3095 with -1000.
    if (range.highest == 3071 || range.highest == 3095) {
        range.saturated = count_voxels(
            volume, [ceiling = static_cast<std::int16_t>(range.highest)](auto value) { return value == ceiling; });
    }
    return range;
}

std::size_t count_below_table(const Volume& volume, const ValueRange& range, const Calibration& calibration) {
    const auto first = static_cast<float>(calibration.points().front().hu);
    return range.lowest < first ? count_voxels(volume, [first](float value) { return value < first; }) : 0;
}

std::size_t count_above_table(const Volume& volume, const ValueRange& range, const Calibration& calibration) {
    const auto last = static_cast<float>(calibration.points().back().hu);
    return range.highest > last ? count_voxels(volume, [last](float value) { return value > last; }) : 0;
}

std::vector<std::string> survey(const Volume& volume, const ValueRange& range, const Calibration& calibration) {
    if (calibration.is_identity() && range.highest > max_density) {
        throw Error("the voxels reach {:g}, and no density is above {:g}; if they are HU, choose a calibration other "
                    "than 'none'",
                    range.highest, max_density);
    }
    std::vector<std::string> notes = volume.notes;
    const Calibration::Point first = calibration.points().front(), last = calibration.points().back();
    if (range.saturated > 0) {
        notes.push_back(fmt::format("{} voxels are saturated at {:g} HU; if they are metal, depths through them "
                                    "read too shallow",
                                    range.saturated, range.highest));
    }
    if (const std::size_t above = count_above_table(volume, range, calibration); above > 0) {
        notes.push_back(fmt::format("{} voxels lie above the calibration's end at {:g} HU, and count as density {:g}",
                                    above, last.hu, last.density));
    }
    // Every scan has air that reads a little below a table that starts at air.
    if (first.density <= 0.01 && !calibration.is_identity()) return notes;
    if (const std::size_t below = count_below_table(volume, range, calibration); below > 0) {
        notes.push_back(fmt::format("{} voxels lie below the calibration's start at {:g}, and count as density {:g}",
                                    below, first.hu, first.density));
    }
    return notes;
}

} // namespace raydepth
