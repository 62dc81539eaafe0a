#include "core/error.hpp"
#include "io/dicom/rt_readers.hpp"
#include "io/text.hpp"

#include <glm/common.hpp>

#include <map>

namespace raydepth::io::dicom {
namespace {

/// The element's own bytes: DCMTK takes quadratic time over a long list of numbers. One past 64 KB has an unknown VR.
std::string bytes_of(DcmElement& element) {
    require_memory(element.getLengthField());
    std::string bytes(element.getLengthField(), 0);
    if (element.getPartialValue(bytes.data(), 0, bytes.size()).bad()) throw Error("a contour cannot be read");
    return bytes.substr(0, bytes.find('\0'));
}

Contour read_points(DcmElement& element) {
    const std::string text = bytes_of(element);
    const std::vector<std::string_view> words = split(text, "\\");
    if (words.size() % 3 != 0) throw Error("a contour has {} numbers, which do not make points", words.size());
    Contour points(words.size() / 3);
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::optional<double> number = parse_number(words[at]);
        if (!number || std::abs(*number) > 1e6)
            throw Error("a contour holds '{}', which is no place", printable(words[at].substr(0, 40)));
        points[at / 3][static_cast<int>(at % 3)] = *number;
    }
    return points;
}

void read_contours(const Tags& item, DrawnStructure& drawn) {
    for (const Tags& contour : item.items(DCM_ContourSequence)) {
        DcmElement* data = contour.find(DCM_ContourData);
        const std::string type = contour.text(DCM_ContourGeometricType);
        if (data == nullptr || type.starts_with("OPEN")) continue;
        Contour points = read_points(*data);
        if (points.size() > 2 || (type == "POINT" && points.size() == 1)) drawn.contours.push_back(std::move(points));
    }
    if (const std::vector<double> colour = item.numbers(DCM_ROIDisplayColor, 3); !colour.empty())
        drawn.structure.colour = glm::clamp(glm::dvec3(colour[0], colour[1], colour[2]) / 255.0, 0.0, 1.0);
}

void read_observation(const Tags& item, Structure& structure) {
    structure.kind = item.text(DCM_RTROIInterpretedType);
    for (const Tags& property : item.items(DCM_ROIPhysicalPropertiesSequence)) {
        if (property.text(DCM_ROIPhysicalProperty).starts_with("REL_"))
            structure.assigned_density = property.hint(DCM_ROIPhysicalPropertyValue);
    }
}

} // namespace

std::vector<DrawnStructure> read_structures(const Tags& set, const std::string& frame_of_reference) {
    std::vector<DrawnStructure> all;
    std::map<int, std::size_t> by_number;
    for (const Tags& item : set.items(DCM_StructureSetROISequence)) {
        const int number = item.whole(DCM_ROINumber);
        by_number[number] = all.size();
        Structure& structure = all.emplace_back().structure;
        structure.name = item.utf8(DCM_ROIName);
        if (structure.name.empty()) structure.name = fmt::format("ROI {}", number);
        const std::string frame = item.text(DCM_ReferencedFrameOfReferenceUID);
        if (!frame.empty() && !frame_of_reference.empty() && frame != frame_of_reference)
            structure.problem = "it is drawn in another frame of reference";
    }
    if (all.empty() || set.items(DCM_ROIContourSequence).empty()) throw Error("it holds no structures");

    for (const Tags& item : set.items(DCM_ROIContourSequence)) {
        const auto owner = by_number.find(item.whole(DCM_ReferencedROINumber));
        if (owner == by_number.end()) continue;
        try {
            read_contours(item, all[owner->second]);
        } catch (const Error& error) {
            all[owner->second].structure.problem = error.what();
        }
    }
    for (const Tags& item : set.items(DCM_RTROIObservationsSequence)) {
        if (const auto owner = by_number.find(item.whole(DCM_ReferencedROINumber)); owner != by_number.end())
            read_observation(item, all[owner->second].structure);
    }
    return all;
}

} // namespace raydepth::io::dicom
