#pragma once

#include "core/plan.hpp"
#include "core/progress.hpp"

#include <string>

namespace raydepth::io {

/// Whether `text` is FILE or FILE:LABEL, for a NIfTI, NRRD or MetaImage file.
bool names_mask_file(const std::string& text);
/// If it does, the same with its path changed and any label kept.
std::string with_mask_path(const std::string& text, const std::function<std::string(const std::string&)>& change);

/// The voxels of `grid` that the mask covers, whatever its own grid is.
Structure read_mask(const std::string& text, const Grid& grid, Progress& progress);

} // namespace raydepth::io
