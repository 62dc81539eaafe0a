#pragma once

// From the sums of a swept lattice to the pixels of the image.

#include "cpu/sweep.hpp"

#include <span>

namespace raydepth::cpu {

/// A lattice whose sums are ready to be interpolated.
struct SweptLattice {
    explicit SweptLattice(const Lattice& geometry) : lattice(geometry), sums(geometry), doubts(geometry) {}

    Lattice lattice;
    LatticeValues sums;
    LatticeValues doubts; ///< An estimate of the error near each ray, in the units of `sums`.
};

/// Fills one row of `swept` from the sums as the sweep left them.
void refine_row(const LatticeValues& raw, int row, SweptLattice& swept);

/// Writes the pixels of one image row that belong to the lattice's pyramid. Those where interpolation may be wrong by
/// more than `tolerance_mm` become NaN.
void warp_row(const SweptLattice& swept, const RayField& rays, float density_per_level, float tolerance_mm, int row,
              float* depth_mm);

/// Numbers the same pixels by the tile that swept them, row by row from `first_number`.
void number_tiles(const Lattice& lattice, const RayField& rays, glm::ivec2 tile_cells, int first_number, int row,
                  int* tile_of_pixel);

} // namespace raydepth::cpu
