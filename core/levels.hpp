#pragma once

#include "core/calibration.hpp"
#include "core/value_range.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace raydepth {

/// The level of the greatest density in a volume. Both back ends hold density in 16 bits.
inline constexpr float top_level = 65535;

/// Maps a voxel's value to its level, with 16 more bits of fraction.
///
/// Add 16 random bits before dropping the fraction. Rounding to the nearest level would give a uniform region one
/// error, which adds up along a ray; rounding at random has no bias.
class Levels {
public:
    Levels(Calibration calibration, const ValueRange& values);

    std::uint32_t fine(float hu) const { return static_cast<std::uint32_t>(calibration_.density(hu) * scale_); }
    std::uint32_t fine(std::int16_t hu) const { return table_[static_cast<std::uint16_t>(hu)]; }
    /// `fine` of each whole HU, indexed by its 16 bits.
    std::span<const std::uint32_t> table() const { return table_; }

    /// The density that top_level stands for.
    float full_scale() const { return static_cast<float>(top_level * 65536 / scale_); }

private:
    Calibration calibration_;
    double scale_;
    std::vector<std::uint32_t> table_;
};

} // namespace raydepth
