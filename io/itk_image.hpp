#pragma once

#include "core/progress.hpp"
#include "core/volume.hpp"

#include <filesystem>

namespace raydepth::io {

Volume read_nrrd(const std::filesystem::path& path, Progress& progress);
Volume read_metaimage(const std::filesystem::path& path, Progress& progress);

} // namespace raydepth::io
