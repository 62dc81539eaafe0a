#include "io/dicom/rt_files.hpp"

#include "io/dicom/header.hpp"
#include "io/dicom/pixels.hpp"
#include "io/dicom/rt_readers.hpp"

#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>

namespace raydepth::io::dicom {
namespace {

constexpr std::array kind_names{"an RT Plan or RT Ion Plan", "an RT Structure Set"};

bool is_of_kind(DcmFileFormat& parsed, RtKind kind) {
    std::string sop_class = Tags(*parsed.getMetaInfo()).text(DCM_MediaStorageSOPClassUID);
    if (sop_class.empty()) sop_class = Tags(*parsed.getDataset()).text(DCM_SOPClassUID);
    const std::string modality = Tags(*parsed.getDataset()).text(DCM_Modality);
    // Some makers give plans a private class.
    if (kind == RtKind::plan)
        return sop_class == UID_RTPlanStorage || sop_class == UID_RTIonPlanStorage || modality == "RTPLAN";
    return sop_class == UID_RTStructureSetStorage;
}

std::set<std::string> frames_of(const Tags& tags) {
    std::set<std::string> frames{tags.text(DCM_FrameOfReferenceUID)};
    for (const Tags& item : tags.items(DCM_StructureSetROISequence))
        frames.insert(item.text(DCM_ReferencedFrameOfReferenceUID));
    frames.erase("");
    return frames;
}

RtContent interpret(DcmFileFormat& parsed, const OFCondition& status, RtKind kind, const Volume& volume) {
    if (status.bad()) throw Error("it is cut short or corrupt ({}). Copy or export it again", status.text());
    const Tags tags(*parsed.getDataset());
    const std::set<std::string> frames = frames_of(tags);
    const std::string& wanted = volume.frame_of_reference;
    if (!wanted.empty() && !frames.empty() && !frames.contains(wanted)) {
        throw Error("it belongs to another scan: its frame of reference is {}, and the CT's is {}", *frames.begin(),
                    wanted);
    }
    RtContent content;
    if (kind == RtKind::plan) {
        content.beams = read_beams(tags);
    } else {
        content.structures = fill_contours(read_structures(tags, wanted), volume.grid);
    }
    if (wanted.empty() || frames.empty()) {
        content.notes.push_back(
            fmt::format("the {} names no frame of reference, so nothing shows that the {} belongs to this scan",
                        wanted.empty() ? "CT" : "file", kind == RtKind::plan ? "plan" : "structure set"));
    }
    return content;
}

/// The instance UID of a file of that kind, which is known from its first few elements.
std::optional<std::string> peek(const Files& files, const File& file, RtKind kind) {
    if (!looks_like_dicom(files.read(file, 132))) return std::nullopt;
    DcmFileFormat parsed;
    files.parse(file, parsed, DCM_Manufacturer);
    if (!is_of_kind(parsed, kind)) return std::nullopt;
    return Tags(*parsed.getDataset()).text(DCM_SOPInstanceUID);
}

} // namespace

RtContent read_rt_file(const std::filesystem::path& path, RtKind kind, const Volume& volume) {
    prepare_dcmtk();
    try {
        if (!std::filesystem::is_regular_file(path)) throw Error("there is no such file");
        DcmFileFormat parsed;
        const OFCondition status = parsed.loadFile(path.c_str());
        if (!is_of_kind(parsed, kind)) throw Error("it is not {}", kind_names.at(static_cast<std::size_t>(kind)));
        return interpret(parsed, status, kind, volume);
    } catch (Error& error) {
        error.set_subject(path.string());
        throw;
    }
}

RtContent find_rt_files(const std::filesystem::path& location, RtKind kind, const Volume& volume) {
    const Files files(location);
    std::vector<std::optional<std::string>> uids(files.all().size());
    tbb::parallel_for(std::size_t{0}, uids.size(),
                      [&](std::size_t at) { uids[at] = peek(files, files.all()[at], kind); });

    RtContent all;
    std::set<std::string> seen;
    for (std::size_t at = 0; at < uids.size(); ++at) {
        const std::optional<std::string>& uid = uids[at];
        if (!uid || (!uid->empty() && seen.contains(*uid))) continue;
        try {
            DcmFileFormat parsed;
            RtContent one = interpret(parsed, files.parse(files.all()[at], parsed), kind, volume);
            std::ranges::move(one.beams, std::back_inserter(all.beams));
            std::ranges::move(one.structures, std::back_inserter(all.structures));
            std::ranges::move(one.notes, std::back_inserter(all.notes));
            seen.insert(*uid);
        } catch (const Error& error) {
            all.notes.push_back(fmt::format("{} is passed over, as {}", files.all()[at].name.string(), error.what()));
        }
    }
    return all;
}

} // namespace raydepth::io::dicom
