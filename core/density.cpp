#include "core/density.hpp"

#include "core/error.hpp"
#include "core/slice_ray.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <random>

namespace raydepth {
namespace {

template <class T, class Predicate>
std::size_t count_voxels(std::span<const T> values, Predicate counts) {
    std::atomic<std::size_t> total = 0;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, values.size(), 1 << 16), [&](const auto& range) {
        total += std::ranges::count_if(values.subspan(range.begin(), range.size()), counts);
    });
    return total;
}

template <class T>
std::pair<T, T> value_range(std::span<const T> values, const Grid& grid) {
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
    return {std::ranges::min(lows), std::ranges::max(highs)};
}

template <class T>
ValueReport survey_values(std::span<const T> values, const Grid& grid, const Calibration& calibration) {
    const auto [lowest, highest] = value_range(values, grid);
    ValueReport report{.lowest = static_cast<double>(lowest), .highest = static_cast<double>(highest)};
    // Twelve bits end at 3071 HU with the usual intercept of -1024, and at 3095 with -1000.
    if (highest == 3071 || highest == 3095) {
        report.saturated = count_voxels(values, [highest](T value) { return value == highest; });
    }
    const auto first = static_cast<float>(calibration.points().front().hu);
    const auto last = static_cast<float>(calibration.points().back().hu);
    if (lowest < first) report.below_table = count_voxels(values, [first](T value) { return value < first; });
    if (highest > last) report.above_table = count_voxels(values, [last](T value) { return value > last; });
    return report;
}

int padded(int voxels) {
    return 1 + groups_covering(voxels) * group_slices + 2;
}

/// Maps a voxel's value to its level, with 16 more bits of fraction.
class FineLevels {
public:
    FineLevels(const Calibration& calibration, double levels_per_density, const ValueReport& values)
        : calibration_(&calibration), scale_(levels_per_density * 65536), table_(65536) {
        const auto whole = [](double value) { return static_cast<int>(std::clamp(value, -32768.0, 32767.0)); };
        for (int hu = whole(values.lowest); hu <= whole(values.highest); ++hu) {
            table_[static_cast<std::uint16_t>(hu)] = (*this)(static_cast<float>(hu));
        }
    }

    std::uint32_t operator()(float hu) const { return static_cast<std::uint32_t>(calibration_->density(hu) * scale_); }
    std::uint32_t operator()(std::int16_t hu) const { return table_[static_cast<std::uint16_t>(hu)]; }

private:
    const Calibration* calibration_;
    double scale_;
    std::vector<std::uint32_t> table_;
};

} // namespace

std::vector<std::string> ValueReport::warnings(const Calibration& calibration) const {
    std::vector<std::string> warnings;
    const Calibration::Point first = calibration.points().front(), last = calibration.points().back();
    if (saturated > 0) {
        warnings.push_back(fmt::format("{} voxels are saturated at {:g} HU; if they are metal, depths through them "
                                       "read too shallow",
                                       saturated, highest));
    }
    if (above_table > 0) {
        warnings.push_back(
            fmt::format("{} voxels lie above the calibration's end at {:g} HU, and count as density {:g}", above_table,
                        last.hu, last.density));
    }
    // Every scan has air that reads a little below a table that starts at air.
    if (below_table > 0 && (first.density > 0.01 || calibration.is_identity())) {
        warnings.push_back(fmt::format("{} voxels lie below the calibration's start at {:g}, and count as density {:g}",
                                       below_table, first.hu, first.density));
    }
    return warnings;
}

ValueReport survey(const Volume& volume, const Calibration& calibration) {
    const ValueReport report = std::visit(
        [&](const auto& values) { return survey_values(values.span(), volume.grid, calibration); }, volume.values);
    if (calibration.is_identity() && report.highest > max_density) {
        throw Error("the voxels reach {:g}, and no density is above {:g}; if they are HU, choose a calibration other "
                    "than 'none'",
                    report.highest, max_density);
    }
    return report;
}

DensityGrid::DensityGrid(const Volume& volume, const Calibration& calibration, const ValueReport& values)
    : size_(volume.grid.size), strides_{1, padded(size_.x), std::ptrdiff_t{padded(size_.x)} * padded(size_.y)},
      levels_(strides_[2] * padded(size_.z)) {
    // A whole number, so that water is exact.
    const double levels_per_density =
        std::floor(top_level / std::max(calibration.greatest_density(values.lowest, values.highest), 1.0));
    full_scale_ = static_cast<float>(top_level / levels_per_density);
    const FineLevels fine_level(calibration, levels_per_density, values);

    // Rounding to the nearest level would give a uniform region one error, which adds up along a ray. Rounding at
    // random has no bias.
    constexpr int dither_starts = 4096;
    std::vector<std::uint16_t> dither(size_.x + dither_starts);
    std::ranges::generate(dither, std::mt19937(1));

    const auto calibrate = [&](const auto& voxels) {
        tbb::parallel_for(0, size_.z, [&](int z) {
            std::minstd_rand start(z + 1);
            for (int y = 0; y < size_.y; ++y) {
                const auto* in = &voxels[volume.grid.offset_of({0, y, z})];
                const std::uint16_t* noise = &dither[start() % dither_starts];
                std::uint16_t* out = &levels_[row_offset(y, z)];
                for (int x = 0; x < size_.x; ++x) out[x] = (fine_level(in[x]) + noise[x]) >> 16;
            }
        });
    };
    std::visit(calibrate, volume.values);
}

} // namespace raydepth
