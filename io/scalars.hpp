#pragma once

#include "core/names.hpp"
#include "core/progress.hpp"
#include "core/volume.hpp"
#include "io/hu_store.hpp"

#include <functional>
#include <span>

namespace raydepth::io {

enum class ScalarType : std::uint8_t { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

/// How a file spells one voxel.
struct Encoding {
    ScalarType type = ScalarType::int16;
    bool big_endian = false;
    Rescale rescale;

    bool operator==(const Encoding&) const = default;
    std::size_t voxel_bytes() const;
};

/// Fills `bytes` with slice z. It is called for each slice in order, and may be asked to begin again at 0.
using SliceSource = std::function<void(int z, std::span<std::byte> bytes)>;

/// What is known about a file's values beyond its encoding.
struct Meaning {
    std::optional<Rescale> users_rescale; ///< Applied after the file's own.
    Storage storage = Storage::plain;
};

/// Builds a volume on `grid` from a file's voxels. Those that are not finite become air, and are counted in a note.
Volume decode_volume(const Grid& grid, Encoding encoding, const Meaning& meaning, const SliceSource& source,
                     Progress& progress);

} // namespace raydepth::io

namespace raydepth {
template <>
inline constexpr std::array names_of<io::ScalarType>{"uint8", "int8",   "uint16", "int16",   "uint32",
                                                     "int32", "uint64", "int64",  "float32", "float64"};
} // namespace raydepth
