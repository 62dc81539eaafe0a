#include "tests/support/rt_writer.hpp"

#include "tests/support/volumes.hpp"

#include <dcmtk/dcmdata/dcuid.h>
#include <fmt/format.h>

namespace raydepth::test {

namespace fs = std::filesystem;

void put(DcmItem& item, const Values& values) {
    for (const auto& [tag, value] : values) item.putAndInsertString(tag, value.c_str());
}

DcmItem& add_item(DcmItem& parent, const DcmTagKey& sequence, const Values& values) {
    constexpr long a_new_last = -2;
    DcmItem* item = nullptr;
    parent.findOrCreateSequenceItem(sequence, item, a_new_last);
    put(*item, values);
    return *item;
}

RtFile::RtFile(const char* sop_class, const char* modality, std::string frame) : frame_(std::move(frame)) {
    static int instances = 0;
    put(dataset(), {{DCM_SOPClassUID, sop_class},
                    {DCM_SOPInstanceUID, fmt::format("1.2.3.9.{}", ++instances)},
                    {DCM_Modality, modality}});
}

RtFile RtFile::plan(bool is_ion, const std::string& frame) {
    RtFile plan(is_ion ? UID_RTIonPlanStorage : UID_RTPlanStorage, "RTPLAN", frame);
    plan.is_ion_ = is_ion;
    put(plan.dataset(), {{DCM_FrameOfReferenceUID, frame}, {DCM_RTPlanLabel, "Trial"}});
    return plan;
}

RtFile RtFile::structure_set(const std::string& frame) {
    return {UID_RTStructureSetStorage, "RTSTRUCT", frame};
}

DcmItem& RtFile::add_beam(const std::string& name, std::vector<Values> control_points, const Values& more) {
    DcmItem& beam = add_item(dataset(), is_ion_ ? DCM_IonBeamSequence : DCM_BeamSequence,
                             {{DCM_BeamNumber, std::to_string(++count_)}, {DCM_BeamName, name}});
    put(beam,
        is_ion_ ? Values{{DCM_VirtualSourceAxisDistances, "2000\\2400"}} : Values{{DCM_SourceAxisDistance, "800"}});
    put(beam, more);
    control_points.front().insert({{DCM_GantryAngle, "0"}, {DCM_IsocenterPosition, "0\\0\\0"}});
    for (const Values& point : control_points)
        add_item(beam, is_ion_ ? DCM_IonControlPointSequence : DCM_ControlPointSequence, point);
    return beam;
}

void RtFile::add_structure(const std::string& name, const std::vector<Contour>& contours, const std::string& kind) {
    const std::string number = std::to_string(++count_);
    add_item(dataset(), DCM_StructureSetROISequence,
             {{DCM_ROINumber, number}, {DCM_ROIName, name}, {DCM_ReferencedFrameOfReferenceUID, frame_}});
    add_item(dataset(), DCM_RTROIObservationsSequence,
             {{DCM_ReferencedROINumber, number}, {DCM_RTROIInterpretedType, kind}});
    DcmItem& drawn = add_item(dataset(), DCM_ROIContourSequence,
                              {{DCM_ReferencedROINumber, number}, {DCM_ROIDisplayColor, "0\\255\\0"}});
    for (const Contour& contour : contours) {
        std::string data;
        for (const glm::dvec3& point : contour)
            data += fmt::format(R"(\{:.3f}\{:.3f}\{:.3f})", point.x, point.y, point.z);
        add_item(drawn, DCM_ContourSequence,
                 {{DCM_ContourGeometricType, contour.size() == 1 ? "POINT" : "CLOSED_PLANAR"},
                  {DCM_ContourData, data.substr(1)}});
    }
}

fs::path RtFile::save(const fs::path& path, E_TransferSyntax syntax) {
    if (file_.saveFile(path.c_str(), syntax).bad()) throw Error("{} cannot be saved", path.string());
    return path;
}

Contour rectangle(glm::dvec2 low, glm::dvec2 high, double z) {
    return {{low, z}, {high.x, low.y, z}, {high, z}, {low.x, high.y, z}};
}

std::vector<Contour> box_contours(const Grid& grid, const glm::dvec3& low, const glm::dvec3& high) {
    std::vector<Contour> contours;
    for (int slice = 0; slice < grid.size.z; ++slice) {
        if (const double z = grid.patient_from_index({0, 0, slice}).z; z > low.z && z < high.z)
            contours.push_back(rectangle(low, high, z));
    }
    return contours;
}

Volume water_block(double half_depth_mm) {
    return sampled(centred_grid({48, 48, 32}, glm::dvec3(2.5)), [=](glm::dvec3 at) {
        return std::abs(at.x) < 40 && std::abs(at.y) < half_depth_mm && at.z < 20 ? 0 : -1000;
    });
}

void save_ct(const Volume& volume, const fs::path& folder, const std::string& frame) {
    Series series(volume);
    series.set(DCM_FrameOfReferenceUID, frame);
    series.set(DCM_PatientPosition, "HFS");
    series.save(folder);
}

void save_planned_block(const fs::path& folder, bool is_ion) {
    const Volume block = water_block();
    save_ct(block, folder);
    RtFile plan = RtFile::plan(is_ion);
    plan.add_beam("front", {{}});
    plan.add_beam(
        "left", {{{DCM_GantryAngle, "90"}, {DCM_BeamLimitingDeviceAngle, "15"}, {DCM_IsocenterPosition, "5\\0\\-2"}}});
    plan.add_beam("arc", {{{DCM_GantryAngle, "350"}, {DCM_GantryRotationDirection, "CW"}}, {{DCM_GantryAngle, "10"}}});
    plan.save(folder / "plan.dcm");
    RtFile set = RtFile::structure_set();
    set.add_structure("Body", box_contours(block.grid, {-40, -40, -50}, {40, 40, 20}), "EXTERNAL");
    set.add_structure("Target", box_contours(block.grid, glm::dvec3(-10), glm::dvec3(10)), "CTV");
    set.save(folder / "structures.dcm");
}

} // namespace raydepth::test
