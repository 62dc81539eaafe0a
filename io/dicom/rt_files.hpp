#pragma once

#include "core/plan.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace raydepth::io::dicom {

enum class RtKind : std::uint8_t { plan, structure_set };

/// What some RT Plans, RT Ion Plans and RT Structure Sets say about one CT.
struct RtContent {
    std::vector<Beam> beams;
    std::vector<Structure> structures;
    std::vector<std::string> notes; ///< Files that were passed over, and why.
};

/// Throws Error unless the file is of that kind, whole, and in the CT's frame of reference.
RtContent read_rt_file(const std::filesystem::path& path, RtKind kind, const Volume& volume);

/// All of that kind that lie among the files from which a DICOM CT was read, and share its frame of reference.
RtContent find_rt_files(const std::filesystem::path& location, RtKind kind, const Volume& volume);

} // namespace raydepth::io::dicom
