#pragma once

#include "core/progress.hpp"
#include "core/volume.hpp"

#include <filesystem>

namespace raydepth::io {

Volume read_nifti(const std::filesystem::path& path, Progress& progress);

} // namespace raydepth::io
