#include "io/dicom/header.hpp"

#include "core/error.hpp"
#include "core/volume.hpp"
#include "io/text.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcspchrs.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth::io::dicom {
namespace {

/// Looks a tag up for one frame. An enhanced CT keeps it in a functional group, of the frame or of all frames; any
/// other image, at the top.
class Tags {
public:
    explicit Tags(DcmItem& dataset, DcmItem* frame_groups = nullptr) : dataset_(&dataset), frame_groups_(frame_groups) {
        dataset.findAndGetSequenceItem(DCM_SharedFunctionalGroupsSequence, shared_groups_);
    }

    DcmElement* find(const DcmTagKey& tag) const {
        for (DcmItem* scope : {frame_groups_, shared_groups_, dataset_}) {
            DcmElement* element = nullptr;
            if (scope != nullptr && scope->findAndGetElement(tag, element, scope != dataset_).good() &&
                element->getLength() > 0) {
                return element;
            }
        }
        return nullptr;
    }

    std::string text(const DcmTagKey& tag) const {
        // A damaged length would have DCMTK allocate and scan gigabytes.
        constexpr Uint32 longest_value = 1024;
        OFString value;
        if (DcmElement* element = find(tag); element != nullptr && element->getLength() <= longest_value)
            element->getOFStringArray(value);
        return printable(value.c_str());
    }

    /// For text that people wrote, in whatever character set the file declares.
    std::string utf8(const DcmTagKey& tag) const {
        OFString value, converted;
        if (text(tag).empty() || find(tag)->getOFStringArray(value).bad()) return {};
        const std::string name = text(DCM_SpecificCharacterSet);
        const OFString declared(name.data(), name.size());
        DcmSpecificCharacterSet from_file;
        const bool is_known =
            from_file.selectCharacterSet(declared).good() && from_file.convertString(value, converted).good();
        return printable(is_known ? converted.c_str() : value.c_str());
    }

    /// Empty if the tag is absent. Throws Error if it holds anything but `count` numbers.
    std::vector<double> numbers(const DcmTagKey& tag, std::size_t count) const {
        const std::string value = text(tag);
        if (value.empty()) return {};
        try {
            return parse_numbers(value, count, "\\", "", "");
        } catch (const UsageError&) {
            throw Error("its {} is '{}', which is not {} number{}", DcmTag(tag).getTagName(), value.substr(0, 80),
                        count, count == 1 ? "" : "s");
        }
    }

    std::vector<double> required(const DcmTagKey& tag, std::size_t count) const {
        std::vector<double> values = numbers(tag, count);
        if (values.empty()) throw Error("it has no {}", DcmTag(tag).getTagName());
        return values;
    }

    int whole(const DcmTagKey& tag, std::optional<int> otherwise = {}) const {
        if (otherwise && find(tag) == nullptr) return *otherwise;
        return static_cast<int>(std::clamp(required(tag, 1)[0], -1e9, 1e9));
    }

    /// For tags that are no reason to refuse a file.
    std::optional<double> hint(const DcmTagKey& tag) const { return parse_number(text(tag)); }

    bool image_type_has(std::string_view word) const {
        const std::string types = text(DCM_ImageType) + "\\" + text(DCM_FrameType);
        return std::ranges::count(split(types, "\\"), word, trimmed) > 0;
    }

private:
    DcmItem* dataset_;
    DcmItem* frame_groups_;
    DcmItem* shared_groups_ = nullptr;
};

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
        if (tags.image_type_has(kind)) return fmt::format("its Image Type says that it is a map of {}", kind);
    }
    // By the standard, original images are in HU, and a derived one that says "unspecified" is not.
    const std::string unit = tags.text(DCM_RescaleType);
    const std::string lower = lower_case(unit);
    if (lower.empty() || lower == "hu" || lower.starts_with("houn") ||
        (lower == "us" && !tags.image_type_has("DERIVED")))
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
        if (tags.image_type_has("LOCALIZER")) continue;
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
    if (tags.image_type_has("LOCALIZER")) return "a localizer";
    if (tags.image_type_has("SCREEN SAVE") || tags.hint(DCM_SamplesPerPixel) > 1) return "a screen capture";
    // Some planning systems export a CT as secondary captures, with all of its geometry.
    const bool is_placed = tags.find(DCM_ImagePositionPatient) != nullptr && tags.find(DCM_RescaleIntercept) != nullptr;
    const char* known_class = dcmFindNameOfUID(sop_class.c_str());
    return is_ct_class || (modality == "CT" && is_placed) || known_class == nullptr ? "" : known_class;
}

/// A Part 10 file says so after its preamble. An older one starts at once with an element of group 2 or 8.
bool looks_like_dicom(std::string_view head) {
    using namespace std::string_view_literals;
    if (head.size() >= 132 && head.substr(128, 4) == "DICM") return true;
    return head.size() >= 8 &&
           (head.starts_with("\x02\0"sv) || head.starts_with("\x08\0"sv) || head.starts_with("\0\x08"sv));
}

} // namespace

std::string Slice::name() const {
    return format.frames > 1 ? fmt::format("frame {} of {}", frame + 1, file->name.string()) : file->name.string();
}

Error damaged_slice(const std::string& name, const std::string& damage) {
    return Error("{} cannot be used: {}. Copy or export it again", name, damage);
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
