#pragma once

#include "core/error.hpp"
#include "core/progress.hpp"
#include "core/volume.hpp"
#include "io/scalars.hpp"

#include <optional>
#include <string>
#include <vector>

namespace raydepth::io {

enum class ByteOrder : std::uint8_t { little, big };

/// How a file of bare voxels is laid out, x fastest, with axes towards the patient's left, back and head.
struct RawFormat {
    std::optional<glm::ivec3> size;
    std::optional<ScalarType> type;
    std::optional<glm::dvec3> spacing_mm;
    std::optional<ByteOrder> byte_order;
    std::uint64_t header_bytes = 0;

    bool operator==(const RawFormat&) const = default;
};

/// A CT to open, and what a user said about it.
struct Input {
    std::string location = "phantom"; ///< A folder, a file, `phantom` or `phantom:XxYxZ`.
    std::string series;               ///< Needed where the location holds several volumes.
    bool fill_gaps = false;
    RawFormat raw;
    std::optional<Rescale> rescale; ///< Turns the file's values into HU, after any rescale of its own.

    /// The command-line options, other than the location, that give this input.
    std::string as_options() const;

    bool operator==(const Input&) const = default;
};

struct SeriesSummary {
    std::string id; ///< What to give as Input::series.
    std::string description;
    glm::ivec3 size;
};

/// The input can be opened, but only once the user has said more about it.
class ChoiceNeeded : public Error {
public:
    using Error::Error;
};

/// The input holds several volumes, and none was chosen.
class SeriesChoiceNeeded : public ChoiceNeeded {
public:
    SeriesChoiceNeeded(std::string_view problem, std::vector<SeriesSummary> choices);
    std::vector<SeriesSummary> series;
};

/// Slices are missing, and Input::fill_gaps was not set.
class MissingSlices : public ChoiceNeeded {
public:
    using ChoiceNeeded::ChoiceNeeded;
};

/// A raw file's layout is unknown, or does not fit its length.
class RawFormatNeeded : public ChoiceNeeded {
public:
    using ChoiceNeeded::ChoiceNeeded;
};

/// Whether a location is the built-in phantom, and no path.
bool names_phantom(const std::string& location);

/// Whether the name ends as that of a NIfTI, NRRD or MetaImage file.
bool is_volume_file(const std::string& name);

/// Throws Error, naming the file and the cause, rather than return a volume that may be wrong.
Volume read_volume(const Input& input, Progress& progress);

} // namespace raydepth::io

namespace raydepth {
template <>
inline constexpr std::array names_of<io::ByteOrder>{"little", "big"};
} // namespace raydepth
