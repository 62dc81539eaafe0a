#pragma once

#include "io/input.hpp"

namespace raydepth::io::dicom {

/// Reads the CT volume in a folder, a zip or a DICOMDIR's folder, or the one that a single file belongs to.
Volume read_series(const Input& input, Progress& progress);

} // namespace raydepth::io::dicom
