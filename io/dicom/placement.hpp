#pragma once

#include "core/volume.hpp"
#include "io/dicom/stacks.hpp"

#include <string>
#include <vector>

namespace raydepth::io::dicom {

/// Where a stack lies, going by positions and direction cosines alone.
struct Placement {
    Grid grid;
    /// Where each slice lies along the grid's third index. Empty if slice k simply is plane k.
    std::vector<double> slice_indices;
    std::vector<std::string> notes;
};

/// Throws MissingSlices for a gap, unless told to fill it, and Error for slices that form no grid.
Placement place(const Stack& stack, bool fill_gaps);

/// Interpolates HU linearly from the slices' true positions onto the grid.
Buffer<float> resample(const decltype(Volume::values)& slices, const Placement& placement);

} // namespace raydepth::io::dicom
