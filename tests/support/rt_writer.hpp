#pragma once

#include "core/contours.hpp"
#include "tests/support/dicom_writer.hpp"

#include <map>

namespace raydepth::test {

inline constexpr const char* usual_frame = "1.2.3.4";

using Values = std::map<DcmTagKey, std::string>;

void put(DcmItem& item, const Values& values);
/// Appends an item to a sequence of `parent`.
DcmItem& add_item(DcmItem& parent, const DcmTagKey& sequence, const Values& values = {});

/// An RT Plan, RT Ion Plan or RT Structure Set in memory, to be filled and then saved.
class RtFile {
public:
    static RtFile plan(bool is_ion = false, const std::string& frame = usual_frame);
    static RtFile structure_set(const std::string& frame = usual_frame);

    /// Unless they say otherwise, the first control point is at gantry 0 and the isocenter at the origin.
    DcmItem& add_beam(const std::string& name, std::vector<Values> control_points, const Values& more = {});
    void add_structure(const std::string& name, const std::vector<Contour>& contours, const std::string& kind = "");

    DcmDataset& dataset() { return *file_.getDataset(); }
    std::filesystem::path save(const std::filesystem::path& path, E_TransferSyntax syntax = EXS_LittleEndianImplicit);

private:
    RtFile(const char* sop_class, const char* modality, std::string frame);

    DcmFileFormat file_;
    std::string frame_;
    bool is_ion_ = false;
    int count_ = 0;
};

Contour rectangle(glm::dvec2 low, glm::dvec2 high, double z);
/// One on each slice of the grid that lies between the corners.
std::vector<Contour> box_contours(const Grid& grid, const glm::dvec3& low, const glm::dvec3& high);

/// 48x48x32 voxels of 2.5 mm, with water where |x| and |y| are under 40 mm and z is under 20: it is cut at the bottom.
Volume water_block(double half_depth_mm = 40);

/// Saves a CT in a frame of reference.
void save_ct(const Volume& volume, const std::filesystem::path& folder, const std::string& frame = usual_frame);

/// The water block with a plan ("front", "left" and "arc") and structures ("Body", and "Target" within 10 mm of the
/// origin along each axis).
void save_planned_block(const std::filesystem::path& folder, bool is_ion = false);

} // namespace raydepth::test
