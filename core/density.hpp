#pragma once

#include "core/buffer.hpp"
#include "core/levels.hpp"
#include "core/volume.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace raydepth {

/// A calibrated volume in 16 bits a voxel, on the host. Zeros surround it: one voxel before each axis,
/// and after it enough to fill the last group of slices and two more, so that sampling needs no test for the edge.
class DensityGrid {
public:
    /// Voxels outside `crop` are zeros too.
    DensityGrid(const Volume& volume, const Levels& levels, const VoxelBox& crop);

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
    float full_scale_;
    Buffer<std::uint16_t> levels_;
};

} // namespace raydepth
