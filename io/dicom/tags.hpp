#pragma once

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcelem.h>
#include <dcmtk/dcmdata/dcitem.h>

#include <optional>
#include <string>
#include <vector>

namespace raydepth::io::dicom {

/// Looks tags up in a data set or in an item of a sequence. An enhanced CT keeps them in a functional group, of the
/// frame or of all frames; any other file, at the top.
class Tags {
public:
    explicit Tags(DcmItem& item, DcmItem* frame_groups = nullptr);

    /// Null if the tag is absent or empty.
    DcmElement* find(const DcmTagKey& tag) const;
    /// Those of a sequence.
    std::vector<Tags> items(const DcmTagKey& tag) const;

    std::string text(const DcmTagKey& tag) const;
    /// For text that people wrote, in whatever character set the file declares.
    std::string utf8(const DcmTagKey& tag) const;

    /// Empty if the tag is absent. Throws Error if it holds anything but `count` numbers.
    std::vector<double> numbers(const DcmTagKey& tag, std::size_t count) const;
    std::vector<double> required(const DcmTagKey& tag, std::size_t count) const;
    int whole(const DcmTagKey& tag, std::optional<int> otherwise = {}) const;
    /// For tags that are no reason to refuse a file.
    std::optional<double> hint(const DcmTagKey& tag) const;

private:
    DcmItem* item_;
    DcmItem* frame_groups_;
    DcmItem* shared_groups_ = nullptr;
};

} // namespace raydepth::io::dicom
