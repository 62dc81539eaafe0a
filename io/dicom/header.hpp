#pragma once

#include "core/error.hpp"
#include "core/volume.hpp"
#include "io/dicom/files.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace raydepth::io::dicom {

/// How a file spells its pixels.
struct PixelFormat {
    glm::ivec2 size{0};
    int frames = 1;
    int bits_allocated = 16;
    int bits_stored = 16;
    int high_bit = 15;
    bool is_signed = false;
    /// The stored values that mean "no data": by default, none.
    std::int32_t first_padding = 1;
    std::int32_t last_padding = 0;

    std::size_t pixel_count() const { return static_cast<std::size_t>(size.x) * size.y; }
    std::size_t frame_bytes() const { return pixel_count() * bits_allocated / 8; }
};

/// One frame of a CT image.
struct Slice {
    const File* file = nullptr;
    int frame = 0;
    std::string instance_uid;
    std::string series_uid;
    std::string series_number;
    std::string series_description;
    std::string frame_of_reference;
    std::optional<PatientPosition> patient_position;
    std::string why_not_hu;

    PixelFormat format;
    Rescale rescale;
    bool has_rescale = false;
    glm::dvec3 position_mm{0};
    glm::dvec3 along_row{0};
    glm::dvec3 down_column{0};
    glm::dvec2 spacing_mm{0}; ///< Along a row, and down a column.
    std::optional<double> thickness_mm;
    /// The tags that may tell the phases of a 4D scan apart, the most telling first.
    std::array<double, 7> phase_keys{};

    std::string name() const;
};

/// What one file turned out to be.
struct Header {
    std::vector<Slice> slices;
    std::string series_uid; ///< Empty if the file broke off before it.
    std::string damage;     ///< What is wrong with a file that is, or may be, a CT slice.
    std::string other;      ///< What a sound DICOM file is instead of a slice, such as "MR" or "a localizer".
    bool is_blank = false;  ///< Empty, or no more than part of a preamble.
};

/// A Part 10 file says so after its preamble. An older one starts at once with an element of group 2 or 8.
bool looks_like_dicom(std::string_view head);

Header read_header(const Files& files, const File& file);

Error damaged_slice(const std::string& name, const std::string& damage);

} // namespace raydepth::io::dicom
