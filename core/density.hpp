#pragma once

#include "core/buffer.hpp"
#include "core/calibration.hpp"
#include "core/volume.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace raydepth {

/// What calibration met in a volume.
struct ValueReport {
    double lowest = 0;
    double highest = 0;
    std::size_t saturated = 0; ///< Voxels at the ceiling of a 12-bit scan.
    std::size_t below_table = 0;
    std::size_t above_table = 0;

    std::vector<std::string> warnings(const Calibration& calibration) const;
};

/// Throws Error if the calibration is the identity and the values cannot be densities.
ValueReport survey(const Volume& volume, const Calibration& calibration);

/// A calibrated volume in 16 bits a voxel, as both back ends sample it. Zeros surround it: one voxel before each axis,
/// and after it enough to fill the last group of slices and two more, so that sampling needs no test for the edge.
class DensityGrid {
public:
    static constexpr float top_level = 65535;

    DensityGrid(const Volume& volume, const Calibration& calibration, const ValueReport& values);

    glm::ivec3 size() const { return size_; }
    /// The density that top_level stands for.
    float full_scale() const { return full_scale_; }
    /// Levels from a voxel to its neighbour along each axis.
    const std::array<std::ptrdiff_t, 3>& strides() const { return strides_; }
    const std::uint16_t* row(int y, int z) const { return levels_.data() + row_offset(y, z); }

private:
    std::ptrdiff_t row_offset(int y, int z) const { return 1 + (y + 1) * strides_[1] + (z + 1) * strides_[2]; }

    glm::ivec3 size_;
    std::array<std::ptrdiff_t, 3> strides_;
    float full_scale_ = 0;
    Buffer<std::uint16_t> levels_;
};

} // namespace raydepth
