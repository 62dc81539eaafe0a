#pragma once

#include "core/buffer.hpp"
#include "core/mask.hpp"
#include "core/value_range.hpp"

#include <algorithm>
#include <cstdint>

namespace raydepth {

/// A volume's own values, uncalibrated, as codes of 16 bits that count up from the lowest. Whole HU are exact.
/// The outermost voxels are repeated around it, so that sampling needs no test for the edge.
class ValueGrid {
public:
    static constexpr int margin = 2;

    /// Outside `body`, if there is one, every voxel has the lowest value.
    ValueGrid(const Volume& volume, const ValueRange& values, const Mask* body = nullptr);

    const Grid& grid() const { return grid_; }
    /// Codes from a voxel to its neighbour along each axis.
    const std::array<std::ptrdiff_t, 3>& strides() const { return strides_; }
    /// All of them, with the margin.
    std::span<const std::uint16_t> codes() const { return codes_.span(); }
    const std::uint16_t* row(int y, int z) const { return &codes_[row_offset(y, z)]; }

    double lowest_hu() const { return lowest_hu_; }
    double hu_per_code() const { return hu_per_code_; }
    int top_code() const { return top_code_; }
    double code_of(double hu) const { return (hu - lowest_hu_) / hu_per_code_; }
    /// The same for a level, which may be anywhere.
    float level_code(double hu) const { return static_cast<float>(std::clamp(code_of(hu), -1.0, 65536.0)); }

private:
    std::ptrdiff_t row_offset(int y, int z) const {
        return margin + (y + margin) * strides_[1] + (z + margin) * strides_[2];
    }

    Grid grid_;
    double lowest_hu_;
    double hu_per_code_;
    int top_code_;
    std::array<std::ptrdiff_t, 3> strides_;
    Buffer<std::uint16_t> codes_;
};

} // namespace raydepth
