#pragma once

#include "io/scalars.hpp"

#include <filesystem>
#include <vector>

namespace raydepth::io {

/// Where a volume's voxels lie on disk, as its header or its user describes them.
struct StoredVoxels {
    Grid grid;
    Encoding encoding;
    std::vector<std::filesystem::path> files; ///< Each holds an equal share of the slices.
    std::uint64_t start = 0;                  ///< Bytes of each file before its data.
    bool compressed = false;
    std::uint64_t skipped = 0; ///< Bytes of that data, once inflated, before the voxels.
    bool at_end = false;       ///< The voxels are the file's last bytes, wherever that makes them start.
};

/// Throws Error unless an axis other than the three of space has length 1.
void require_single_volume(double size, int axis);

/// Throws Error if the files hold less or clearly more than is described, or fail their checksum.
Volume read_stored(const StoredVoxels& stored, const Meaning& meaning, Progress& progress);

} // namespace raydepth::io
