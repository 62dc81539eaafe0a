#pragma once

#include "core/buffer.hpp"
#include "core/lattice.hpp"

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>

namespace raydepth::cpu {

/// A lattice is swept in cells of this many rays, which are to a tile what threads are to a CUDA block.
inline constexpr glm::ivec2 cell_rays{32, 4};

/// The slices of a DensityGrid across one axis. Levels along u are neighbours in memory.
struct SliceStack {
    const std::uint16_t* origin;
    std::ptrdiff_t row_stride;
    std::ptrdiff_t slice_stride;
    glm::ivec3 size; ///< Along u, v and the axis.
};

/// A value for each ray of a lattice, in whole cells.
class LatticeValues {
public:
    explicit LatticeValues(const Lattice& lattice)
        : cells_((lattice.size + cell_rays - 1) / cell_rays), values_(stride() * cells_.y * cell_rays.y) {}

    glm::ivec2 cells() const { return cells_; }
    std::ptrdiff_t stride() const { return std::ptrdiff_t{cells_.x} * cell_rays.x; }
    float* row(int index) { return values_.data() + index * stride(); }
    const float* row(int index) const { return values_.data() + index * stride(); }

private:
    glm::ivec2 cells_;
    Buffer<float> values_;
};

/// Adds to `sums` each slice's bilinear level on each ray, for the cells from `begin` up to `end`. No sum depends on
/// how cells are grouped into calls.
void sweep_tile(const SliceStack& slices, const Lattice& lattice, const LatticeEnds& ends, glm::ivec2 begin,
                glm::ivec2 end, LatticeValues& sums);

} // namespace raydepth::cpu
