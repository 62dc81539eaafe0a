// Slices land where their positions and direction cosines say.

#include "core/reference.hpp"
#include "tests/support/dicom_fixture.hpp"
#include "tests/support/needs.hpp"

#include <glm/matrix.hpp>

namespace raydepth::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Linear in space, so that interpolating between slices is exact.
double ramp(glm::dvec3 at) {
    return 3 * at.x + 4 * at.y + 10 * at.z - 900;
}

/// Only these slices of a volume.
Series keeping(const Volume& volume, const std::vector<int>& indices) {
    Series series(volume);
    std::vector<DcmFileFormat> kept;
    kept.reserve(indices.size());
    for (const int index : indices) kept.push_back(series.files[index]);
    series.files = kept;
    return series;
}

TEST_F(Dicom, CoronalSagittalObliqueAndTiltedStacks) {
    for (const glm::dmat3& steps :
         {glm::dmat3{{2, 0, 0}, {0, 0, -3}, {0, 4, 0}}, glm::dmat3{{0, 2, 0}, {0, 0, -3}, {-4, 0, 0}},
          glm::dmat3{{1.2, 1.6, 0}, {-2.4, 1.8, 0}, {0, 0, 5}}, glm::dmat3{{-2, 0, 0}, {0, -3, 0}, {0, 0, 1}},
          glm::dmat3{{2, 0, 0}, {0, 2.4, -1.8}, {0, 0, 2.5}}}) {
        ct.grid.steps_mm = steps;
        series = Series(ct);
        expect_same_volume(round_trip(), ct);
    }
}

TEST_F(Dicom, PatientPositionComesFromTheHeaderAndMovesNoVoxel) {
    for (const char* name : names_of<PatientPosition>) {
        series.set(DCM_PatientPosition, name);
        const Volume volume = round_trip();
        EXPECT_STREQ(name_of(volume.position), name);
        expect_same_volume(volume, ct);
    }
}

TEST_F(Dicom, SpacingThatChangesIsInterpolatedOntoTheFinestStepWithOrWithoutTilt) {
    for (const glm::dvec3 down_column : {glm::dvec3(0, 5, 0), glm::dvec3(0, 4, -3)}) {
        const Volume fine = sampled({.size = {6, 5, 13}, .steps_mm = {{2, 0, 0}, down_column, {0, 0, 2}}}, ramp);
        series = keeping(fine, {0, 1, 2, 3, 6, 9, 12});
        const Volume volume = round_trip();
        expect_same_volume(volume, fine, 0.001F);
        EXPECT_THAT(volume.notes, testing::Contains(HasSubstr("from 2 to 6 mm")));
    }
}

TEST_F(Dicom, RoundedPositionsAreStillEven) {
    ct.grid.steps_mm[2].z = 0.64;
    series = Series(ct);
    for (int z = 0; z < 6; ++z)
        series.set(z, DCM_ImagePositionPatient, fmt::format("-11\\20.5\\{:.1f}", 100 + 0.64 * z));
    expect_same_volume(round_trip(), ct);
}

TEST_F(Dicom, MissingSlicesAreRefusedUnlessFilled) {
    const Volume whole = sampled({.size = {6, 5, 8}, .steps_mm = {{2, 0, 0}, {0, 2, 0}, {0, 0, 3}}}, ramp);
    for (const auto& [kept, where] :
         {std::pair{std::vector{0, 1, 2, 4, 5, 6, 7}, "z = 6 and 12 mm"}, {{0, 2, 3, 4, 5, 6, 7}, "z = 0 and 6 mm"}}) {
        const Scratch own;
        keeping(whole, kept).save(own.path());
        EXPECT_THAT(refusal([&] { open(own.path()); }), AllOf(HasSubstr(where), HasSubstr("--fill-gaps")));
        expect_same_volume(open({.location = own.path(), .fill_gaps = true}), whole, 0.001F);
    }
}

TEST_F(Dicom, ALoneSliceIsOneSliceThicknessDeep) {
    series.files.resize(1);
    EXPECT_EQ(round_trip().grid.steps_mm[2], glm::dvec3(0, 0, 7));
    series.set(DCM_SliceThickness, "");
    series.save(folder.path());
    EXPECT_THAT(why_refused(), HasSubstr("Slice Thickness"));
}

TEST_F(Dicom, ASliceOutOfLineIsRefused) {
    series.set(2, DCM_ImagePositionPatient, R"(-5\20.5\105)");
    series.save(folder.path());
    EXPECT_THAT(why_refused(), HasSubstr("IM898.dcm lies 6.00 mm aside"));
}

TEST(RealDicom, OppositeTiltsAgreeWhereBothCoverThePhantom) {
    RAYDEPTH_NEED_DATA("tilt");
    const std::array scans{open(real_data("tilt/a")), open(real_data("tilt/b"))};
    const auto mean_gap_mm = [&](glm::dvec3 shift_mm) {
        double total_mm = 0;
        int rays = 0;
        for (int y = 30; y < 180; y += 3) {
            for (int z = 700; z < 850; z += 3) {
                Shot shot{.angles = {90}, .isocenter_mm = {0, y, z}, .sad_mm = 100, .stop_mm = 100, .size = {1, 1}};
                const auto covers = [&](const Volume& scan) {
                    const glm::dvec3 index =
                        glm::inverse(scan.grid.steps_mm) * (shot.isocenter_mm - scan.grid.origin_mm);
                    return index.y > 4 && index.y < 251 && index.z > 2 && index.z < scan.grid.size.z - 3;
                };
                if (!std::ranges::all_of(scans, covers)) continue;
                const double depth_mm = reference_depth_mm(scans[0], Calibration::standard(), shot, {0, 0});
                shot.isocenter_mm += shift_mm;
                total_mm += std::abs(reference_depth_mm(scans[1], Calibration::standard(), shot, {0, 0}) - depth_mm);
                ++rays;
            }
        }
        return total_mm / rays;
    };
    // Slices of 2.5 mm cut thin bone differently at the two tilts, so the depths never match exactly. What geometry
    // decides is where they match best: within one slice of no shift. Ignoring the tilt would put that centimetres
    // away.
    const double aligned_mm = mean_gap_mm({0, 0, 0});
    RecordProperty("mean_gap_mm", std::to_string(aligned_mm));
    for (const glm::dvec3& shift_mm : {glm::dvec3(0, 5, 0), {0, -5, 0}, {0, 0, 5}, {0, 0, -5}})
        EXPECT_LT(aligned_mm, mean_gap_mm(shift_mm));
}

TEST(RealDicom, TheKneeIsTheSameAsDicomAndAsNifti) {
    RAYDEPTH_NEED_DATA("knee");
    expect_same_volume(open(real_data("knee/CT_image.nii.gz")), open(real_data("knee/dicom")));
}

} // namespace
} // namespace raydepth::test
