#pragma once

#include "core/display.hpp"
#include "core/shot.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace raydepth::io {

/// Depth maps of one size, and how they were made.
struct Maps {
    std::span<const float> depth_mm; ///< Map after map, each row by row from the top.
    std::span<const Shot> shots;
    std::string calibration;
    std::string input_options; ///< Never the input's path: folders are named after patients.
    std::string backend;
    Display display;

    const char* units() const { return display.uncalibrated ? "uncalibrated" : "mm of water"; }
};

/// Throws unless `path` has a known extension and can be written, so that this is known before the work is done.
void check_map_path(const std::filesystem::path& path);

/// Writes the format that the extension names, and returns the files. Several maps as PNG become numbered files.
std::vector<std::filesystem::path> write_maps(const std::filesystem::path& path, const Maps& maps);

} // namespace raydepth::io
