#pragma once

#include "core/contours.hpp"
#include "io/dicom/tags.hpp"

namespace raydepth::io::dicom {

/// Of an RT Plan or an RT Ion Plan.
std::vector<Beam> read_beams(const Tags& plan);

/// Structures that are drawn in a frame of reference other than this one get a problem. An empty one matches any.
std::vector<DrawnStructure> read_structures(const Tags& set, const std::string& frame_of_reference);

} // namespace raydepth::io::dicom
