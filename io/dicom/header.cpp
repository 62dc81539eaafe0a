#include "io/dicom/header.hpp"

#include "core/error.hpp"
#include "core/volume.hpp"
#include "io/dicom/tags.hpp"
#include "io/text.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth::io::dicom {
namespace {

bool image_type_has(const Tags& tags, std::string_view word) {
    const std::string types = tags.text(DCM_ImageType) + "\\" + tags.text(DCM_FrameType);
    return std::ranges::count(split(types, "\\"), word, trimmed) > 0;
}

PixelFormat pixel_format(const Tags& tags) {
    PixelFormat format{.size = {tags.whole(DCM_Columns), tags.whole(DCM_Rows)},
                       .frames = tags.whole(DCM_NumberOfFrames, 1),
                       .bits_allocated = tags.whole(DCM_BitsAllocated),
                       .is_signed = tags.whole(DCM_PixelRepresentation) == 1};
    format.bits_stored = tags.whole(DCM_BitsStored, format.bits_allocated);
    format.high_bit = tags.whole(DCM_HighBit, format.bits_stored - 1);
    if ((format.bits_allocated != 8 && format.bits_allocated != 16 && format.bits_allocated != 32) ||
        format.bits_stored < 1 || format.high_bit < format.bits_stored - 1 ||
        format.high_bit >= format.bits_allocated) {
        throw Error("its pixels have {} bits in {}, ending at bit {}, which cannot be", format.bits_stored,
                    format.bits_allocated, format.high_bit);
    }
    Grid{.size = {format.size, format.frames}}.validate();

    if (tags.find(DCM_PixelPaddingValue) != nullptr) {
        // Writers mix up US and SS here; the pixels' own signedness is what counts.
        const auto as_stored = [&](int bits) -> int {
            return format.is_signed ? static_cast<std::int16_t>(bits) : static_cast<std::uint16_t>(bits);
        };
        const int value = as_stored(tags.whole(DCM_PixelPaddingValue));
        const int limit = as_stored(tags.whole(DCM_PixelPaddingRangeLimit, value));
        format.first_padding = std::min(value, limit);
        format.last_padding = std::max(value, limit);
    }
    return format;
}

std::string why_not_hu(const Tags& tags) {
    for (const char* kind : {"CBF", "CBV", "MTT", "TTP", "TMAX", "IODINE", "MAT_SPECIFIC", "MAT_FRACTIONAL",
                             "MAT_VALUE_BASED", "EFF_ATOMIC_NUM", "ELECTRON_DENSITY"}) {
        if (image_type_has(tags, kind)) return fmt::format("its Image Type says that it is a map of {}", kind);
    }
    // By the standard, original images are in HU, and a derived one that says "unspecified" is not.
    const std::string unit = tags.text(DCM_RescaleType);
    const std::string lower = lower_case(unit);
    if (lower.empty() || lower == "hu" || lower.starts_with("houn") ||
        (lower == "us" && !image_type_has(tags, "DERIVED")))
        return {};
    return fmt::format("its Rescale Type is {} ({})", unit, tags.text(DCM_ImageType));
}

Slice read_slice(const Tags& tags, const PixelFormat& format) {
    const std::vector<double> position = tags.required(DCM_ImagePositionPatient, 3);
    const std::vector<double> cosines = tags.required(DCM_ImageOrientationPatient, 6);
    const std::vector<double> spacing = tags.required(DCM_PixelSpacing, 2);
    const glm::dvec3 along_row(cosines[0], cosines[1], cosines[2]), down_column(cosines[3], cosines[4], cosines[5]);
    if (std::max({std::abs(glm::length(along_row) - 1), std::abs(glm::length(down_column) - 1),
                  std::abs(glm::dot(along_row, down_column))}) > 0.02) {
        throw Error("its Image Orientation is not two unit vectors at right angles");
    }
    if (spacing[0] <= 0 || spacing[1] <= 0) throw Error("its Pixel Spacing is not above 0");
    const std::vector<double> slope = tags.numbers(DCM_RescaleSlope, 1),
                              intercept = tags.numbers(DCM_RescaleIntercept, 1);
    if (!slope.empty() && (slope[0] == 0 || std::abs(slope[0]) > 1e9))
        throw Error("its Rescale Slope is {:g}", slope[0]);
    if (!intercept.empty() && std::abs(intercept[0]) > 1e9) throw Error("its Rescale Intercept is {:g}", intercept[0]);

    Slice slice{.instance_uid = tags.text(DCM_SOPInstanceUID),
                .series_uid = tags.text(DCM_SeriesInstanceUID),
                .series_number = tags.text(DCM_SeriesNumber),
                .series_description = tags.utf8(DCM_SeriesDescription),
                .frame_of_reference = tags.text(DCM_FrameOfReferenceUID),
                .patient_position = from_name<PatientPosition>(tags.text(DCM_PatientPosition)),
                .why_not_hu = why_not_hu(tags),
                .format = format,
                .rescale = {slope.empty() ? 1 : slope[0], intercept.empty() ? 0 : intercept[0]},
                .has_rescale = !intercept.empty(),
                .position_mm = {position[0], position[1], position[2]},
                .along_row = glm::normalize(along_row),
                .down_column = glm::normalize(down_column),
                .spacing_mm = {spacing[1], spacing[0]},
                .thickness_mm = tags.hint(DCM_SliceThickness)};
    const std::array phase_tags{DCM_TemporalPositionIndex,
                                DCM_TemporalPositionIdentifier,
                                DCM_NominalPercentageOfRespiratoryPhase,
                                DCM_NominalPercentageOfCardiacPhase,
                                DCM_TriggerTime,
                                DCM_AcquisitionNumber,
                                DCM_InstanceNumber};
    std::ranges::transform(phase_tags, slice.phase_keys.begin(),
                           [&](const DcmTagKey& tag) { return tags.hint(tag).value_or(0); });
    return slice;
}

std::vector<Slice> read_slices(DcmItem& dataset, const File& file) {
    const PixelFormat format = pixel_format(Tags(dataset));
    DcmSequenceOfItems* frames = nullptr;
    dataset.findAndGetSequence(DCM_PerFrameFunctionalGroupsSequence, frames);
    const auto placed = frames == nullptr ? 1 : static_cast<int>(frames->card());
    if (placed != format.frames) throw Error("it has {} frames, and positions for {}", format.frames, placed);

    std::vector<Slice> slices;
    for (int frame = 0; frame < format.frames; ++frame) {
        const Tags tags(dataset, frames == nullptr ? nullptr : frames->getItem(frame));
        if (image_type_has(tags, "LOCALIZER")) continue;
        Slice& slice = slices.emplace_back(read_slice(tags, format));
        slice.file = &file;
        slice.frame = frame;
    }
    return slices;
}

/// What the file is instead of a CT slice, as far as its tags tell; empty if it may be one.
std::string other_kind(const Tags& tags, const std::string& sop_class) {
    if (sop_class == UID_MediaStorageDirectoryStorage) return "a DICOMDIR";
    const bool is_ct_class = sop_class == UID_CTImageStorage || sop_class == UID_EnhancedCTImageStorage ||
                             sop_class == UID_LegacyConvertedEnhancedCTImageStorage;
    // DCMTK makes up the rest of a value that a file breaks off in. The tags used here all come before Rows.
    if (is_ct_class && tags.find(DCM_Rows) == nullptr) return {};
    std::string modality = tags.text(DCM_Modality);
    if (modality == "PT") return "PET";
    if (modality != "CT" && !modality.empty()) return modality;
    if (image_type_has(tags, "LOCALIZER")) return "a localizer";
    if (image_type_has(tags, "SCREEN SAVE") || tags.hint(DCM_SamplesPerPixel) > 1) return "a screen capture";
    // Some planning systems export a CT as secondary captures, with all of its geometry.
    const bool is_placed = tags.find(DCM_ImagePositionPatient) != nullptr && tags.find(DCM_RescaleIntercept) != nullptr;
    const char* known_class = dcmFindNameOfUID(sop_class.c_str());
    return is_ct_class || (modality == "CT" && is_placed) || known_class == nullptr ? "" : known_class;
}

} // namespace

std::string Slice::name() const {
    return format.frames > 1 ? fmt::format("frame {} of {}", frame + 1, file->name.string()) : file->name.string();
}

Error damaged_slice(const std::string& name, const std::string& damage) {
    return Error("{} cannot be used: {}. Copy or export it again", name, damage);
}

bool looks_like_dicom(std::string_view head) {
    using namespace std::string_view_literals;
    if (head.size() >= 132 && head.substr(128, 4) == "DICM") return true;
    return head.size() >= 8 &&
           (head.starts_with("\x02\0"sv) || head.starts_with("\x08\0"sv) || head.starts_with("\0\x08"sv));
}

Header read_header(const Files& files, const File& file) {
    Header header;
    const std::string head = files.read(file, 132);
    if (!looks_like_dicom(head)) {
        header.is_blank = head.substr(0, 128).find_first_not_of('\0') == std::string::npos;
        if (has_extension(file.name, ".dcm") || has_extension(file.name, ".ima"))
            header.damage = "it does not begin as a DICOM file does";
        return header;
    }

    DcmFileFormat parsed;
    const OFCondition status = files.parse(file, parsed, DCM_PixelData);
    DcmDataset& dataset = *parsed.getDataset();
    const Tags tags(dataset);
    std::string sop_class = Tags(*parsed.getMetaInfo()).text(DCM_MediaStorageSOPClassUID);
    if (sop_class.empty()) sop_class = tags.text(DCM_SOPClassUID);
    // Any file may start with those two bytes by chance.
    if (sop_class.empty() && !head.ends_with("DICM") && !has_extension(file.name, ".dcm")) return header;

    header.other = other_kind(tags, sop_class);
    // A UID that the file breaks off in would pass for that of another series.
    if (tags.find(DCM_SeriesNumber) != nullptr || tags.find(DCM_ImagePositionPatient) != nullptr)
        header.series_uid = tags.text(DCM_SeriesInstanceUID);
    if (!header.other.empty()) return header;
    try {
        if (status.bad()) throw Error("it is cut short or corrupt ({})", status.text());
        header.slices = read_slices(dataset, file);
    } catch (const Error& error) {
        header.damage = error.what();
    }
    return header;
}

} // namespace raydepth::io::dicom
