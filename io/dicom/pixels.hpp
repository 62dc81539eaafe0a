#pragma once

#include "core/progress.hpp"
#include "io/dicom/header.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace raydepth::io::dicom {

/// Registers DCMTK's decoders and silences its log. Any number of calls is fine.
void prepare_dcmtk();

/// Decodes the slices in parallel into HU, one after another. Throws Error, naming it, for one that is damaged.
decltype(Volume::values) decode_slices(const Files& files, std::span<const Slice> slices, Progress& progress);

/// A hash of each slice's HU.
std::vector<std::size_t> fingerprints(const Files& files, std::span<const Slice> slices, Progress& progress);

} // namespace raydepth::io::dicom
