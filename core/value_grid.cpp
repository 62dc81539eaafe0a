#include "core/value_grid.hpp"

#include <tbb/parallel_for.h>

#include <cmath>

namespace raydepth {
namespace {

/// One wild voxel, such as a marker for missing data, must not cost all the others their precision.
double tamed(const Volume& volume, double value) {
    return volume.not_hu ? value : std::clamp(value, -32768.0, 32767.0);
}

double hu_per_code_for(const Volume& volume, const ValueRange& values) {
    if (std::holds_alternative<Buffer<std::int16_t>>(volume.values)) return 1;
    // A power of two keeps round values exact.
    return std::exp2(
        std::ceil(std::log2(std::max(tamed(volume, values.highest) - tamed(volume, values.lowest), 1e-30) / 65535)));
}

void blank_outside(std::span<const Run> runs, std::span<std::uint16_t> row) {
    auto gap = row.begin();
    for (const Run& run : runs) {
        std::fill(gap, row.begin() + run.begin, 0);
        gap = row.begin() + run.end;
    }
    std::fill(gap, row.end(), 0);
}

} // namespace

ValueGrid::ValueGrid(const Volume& volume, const ValueRange& values, const Mask* body)
    : grid_(volume.grid), lowest_hu_(tamed(volume, values.lowest)), hu_per_code_(hu_per_code_for(volume, values)),
      top_code_(static_cast<int>(std::lround(code_of(tamed(volume, values.highest))))),
      strides_{1, grid_.size.x + 2 * margin, std::ptrdiff_t{grid_.size.x + 2 * margin} * (grid_.size.y + 2 * margin)},
      codes_(strides_[2] * (grid_.size.z + 2 * margin)) {
    const glm::ivec3 size = grid_.size;
    const auto lowest = static_cast<float>(lowest_hu_), scale = static_cast<float>(1 / hu_per_code_),
               top = static_cast<float>(top_code_);
    const auto encode = [lowest, scale, top](auto hu) {
        return static_cast<std::uint16_t>(rounded(clamped((static_cast<float>(hu) - lowest) * scale, 0, top)));
    };
    const auto fill = [&](const auto& voxels) {
        tbb::parallel_for(-margin, size.z + margin, [&](int z) {
            for (int y = -margin; y < size.y + margin; ++y) {
                const glm::ivec3 from(0, std::clamp(y, 0, size.y - 1), std::clamp(z, 0, size.z - 1));
                const auto* in = &voxels[grid_.offset_of(from)];
                std::uint16_t* out = &codes_[row_offset(y, z)];
                std::transform(in, in + size.x, out, encode);
                if (body != nullptr) blank_outside(body->row(from.y, from.z), {out, out + size.x});
                std::fill_n(out - margin, margin, out[0]);
                std::fill_n(out + size.x, margin, out[size.x - 1]);
            }
        });
    };
    std::visit(fill, volume.values);
}

} // namespace raydepth
