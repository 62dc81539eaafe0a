#include "io/dicom/tags.hpp"

#include "core/error.hpp"
#include "io/text.hpp"

#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcspchrs.h>

#include <algorithm>

namespace raydepth::io::dicom {

Tags::Tags(DcmItem& item, DcmItem* frame_groups) : item_(&item), frame_groups_(frame_groups) {
    item.findAndGetSequenceItem(DCM_SharedFunctionalGroupsSequence, shared_groups_);
}

DcmElement* Tags::find(const DcmTagKey& tag) const {
    for (DcmItem* scope : {frame_groups_, shared_groups_, item_}) {
        DcmElement* element = nullptr;
        if (scope != nullptr && scope->findAndGetElement(tag, element, scope != item_).good() &&
            element->getLength() > 0)
            return element;
    }
    return nullptr;
}

std::vector<Tags> Tags::items(const DcmTagKey& tag) const {
    std::vector<Tags> found;
    DcmSequenceOfItems* sequence = nullptr;
    if (item_->findAndGetSequence(tag, sequence).bad()) return found;
    for (DcmObject* item = sequence->nextInContainer(nullptr); item != nullptr; item = sequence->nextInContainer(item))
        found.emplace_back(*static_cast<DcmItem*>(item));
    return found;
}

std::string Tags::text(const DcmTagKey& tag) const {
    // A damaged length would have DCMTK allocate and scan gigabytes.
    constexpr Uint32 longest_value = 1024;
    OFString value;
    if (DcmElement* element = find(tag); element != nullptr && element->getLength() <= longest_value)
        element->getOFStringArray(value);
    return printable(value.c_str());
}

std::string Tags::utf8(const DcmTagKey& tag) const {
    OFString value, converted;
    if (text(tag).empty() || find(tag)->getOFStringArray(value).bad()) return {};
    const std::string name = Tags(*item_->getRootItem()).text(DCM_SpecificCharacterSet);
    const OFString declared(name.data(), name.size());
    DcmSpecificCharacterSet from_file;
    const bool is_known =
        from_file.selectCharacterSet(declared).good() && from_file.convertString(value, converted).good();
    return printable(is_known ? converted.c_str() : value.c_str());
}

std::vector<double> Tags::numbers(const DcmTagKey& tag, std::size_t count) const {
    const std::string value = text(tag);
    if (value.empty()) return {};
    try {
        return parse_numbers(value, count, "\\", "", "");
    } catch (const UsageError&) {
        throw Error("its {} is '{}', which is not {} number{}", DcmTag(tag).getTagName(), value.substr(0, 80), count,
                    count == 1 ? "" : "s");
    }
}

std::vector<double> Tags::required(const DcmTagKey& tag, std::size_t count) const {
    std::vector<double> values = numbers(tag, count);
    if (values.empty()) throw Error("it has no {}", DcmTag(tag).getTagName());
    return values;
}

int Tags::whole(const DcmTagKey& tag, std::optional<int> otherwise) const {
    if (otherwise && find(tag) == nullptr) return *otherwise;
    return static_cast<int>(std::clamp(required(tag, 1)[0], -1e9, 1e9));
}

std::optional<double> Tags::hint(const DcmTagKey& tag) const {
    return parse_number(text(tag));
}

} // namespace raydepth::io::dicom
