#pragma once

#include "core/angle_map.hpp"
#include "core/display.hpp"
#include "core/outline.hpp"
#include "core/shot.hpp"

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace raydepth::io {

/// How a result was made. It never holds a path: folders are named after patients.
struct Provenance {
    Caption caption;
    std::string options; ///< Those that say how the CT was read and changed, each after a space.
    std::string backend;
    std::vector<std::string> notes;
    bool uncalibrated = false;
    Quantity quantity = Quantity::depth;

    const char* units() const { return uncalibrated ? "uncalibrated" : units_of(quantity); }
};

/// All of that for a table, which has no header to hold it.
std::string one_line(const std::string& command, const Provenance& about);

std::string as_csv(const AngleMap& map, const Shot& beam, const Provenance& about);

/// Images of one size.
struct Maps {
    std::span<const float> pixels; ///< Map after map, each row by row from the top.
    std::span<const Shot> shots;
    Provenance about;
    Display display;
    std::function<std::vector<Outline>(const Shot&)> outlines; ///< If set, what a picture has drawn over it.
};

/// Throws unless `path` has a known extension and can be written, so that this is known before the work is done.
void check_map_path(const std::filesystem::path& path, Quantity quantity = Quantity::depth);
/// A surface's floats are its depths, whether or not they colour it.
Look look_to_save(Look look, const std::filesystem::path& path);
/// The same for a depth volume, whose grid the format must be able to hold.
void check_volume_path(const std::filesystem::path& path, const Grid& grid = {});
void check_angles_path(const std::filesystem::path& path);

// Each writes the format that the extension names.

/// Returns the files. Several maps as PNG become numbered files.
std::vector<std::filesystem::path> write_maps(const std::filesystem::path& path, const Maps& maps);
void write_volume(const std::filesystem::path& path, std::span<const float> depth_mm, const Grid& grid,
                  const Shot& beam, const Provenance& about);
/// `statistic` is what a picture shows.
void write_angles(const std::filesystem::path& path, const AngleMap& map, Statistic statistic, const Shot& beam,
                  const Provenance& about);

} // namespace raydepth::io
