// RT Plans, RT Structure Sets and masks.

#include "engine/records.hpp"
#include "io/maps/maps.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/rt_writer.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>

#include <ranges>

namespace raydepth::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;

class Rt : public testing::Test {
protected:
    Rt() {
        ct.format = "DICOM";
        ct.frame_of_reference = usual_frame;
    }

    Records found() const { return Records::read({folder.path()}, ct, "", ""); }
    Beam beam(const std::string& wanted = {}) {
        plan.save(folder / "plan");
        return found().beam(wanted, false);
    }
    Structure structure(const std::string& wanted) {
        set.save(folder / "set", EXS_LittleEndianExplicit);
        return found().structure(wanted, ct.grid, progress);
    }
    std::vector<double> gantry_angles(const std::string& wanted) {
        std::vector<double> angles;
        for (const Pose& pose : beam(wanted).poses) angles.push_back(pose.angles.gantry_deg);
        return angles;
    }
    std::string save_mask(const Volume& marks) {
        io::write_volume(folder / "mask.nrrd", voxels_of(marks), marks.grid, {}, {});
        return folder / "mask.nrrd";
    }

    Scratch folder;
    Progress progress;
    /// Voxel centres lie at halves of a millimetre in x and y, and at odd millimetres in z.
    Volume ct{.grid = centred_grid({40, 40, 20}, {1, 1, 2})};
    RtFile plan = RtFile::plan(), set = RtFile::structure_set();
};

TEST_F(Rt, ABeamGivesItsWholeGeometry) {
    add_item(plan.dataset(), DCM_PatientSetupSequence, {{DCM_PatientSetupNumber, "1"}, {DCM_PatientPosition, "HFS"}});
    add_item(plan.dataset(), DCM_PatientSetupSequence, {{DCM_PatientSetupNumber, "2"}, {DCM_PatientPosition, "FFP"}});
    plan.add_beam("kV", {{}}, {{DCM_TreatmentDeliveryType, "SETUP"}});
    plan.add_beam("Left Post",
                  {{{DCM_GantryAngle, "130.5"},
                    {DCM_PatientSupportAngle, "-10"},
                    {DCM_BeamLimitingDeviceAngle, "45"},
                    {DCM_IsocenterPosition, "1\\-2.5\\3"}},
                   {}},
                  {{DCM_ReferencedPatientSetupNumber, "2"}});
    for (const char* wanted : {"", "2", "Left Post", " left post"}) {
        const std::vector<Shot> shots = ShotRequest{.pixel_mm = 1}.resolve(ct, beam(wanted));
        EXPECT_THAT(shots, ElementsAre(Shot{{130.5, 350, 45}, PatientPosition::ffp, {1, -2.5, 3}, 800})) << wanted;
    }
    const Shot changed = ShotRequest{.gantry_deg = {10}, .sad_mm = 900}.resolve(ct, beam()).front();
    EXPECT_EQ(changed.angles, (Angles{10, 350, 45}));
    EXPECT_EQ(changed.sad_mm, 900);
    EXPECT_THAT(refusal([&] { beam("7"); }), HasSubstr("--beam 2      Left Post of Trial: gantry 130.5, couch 350"));
}

TEST_F(Rt, AnArcTurnsTheWayThatItSays) {
    plan.add_beam("over the top",
                  {{{DCM_GantryAngle, "350"}, {DCM_GantryRotationDirection, "CW"}}, {{DCM_GantryAngle, "10"}}});
    plan.add_beam("the long way",
                  {{{DCM_GantryAngle, "350"}, {DCM_GantryRotationDirection, "CC"}}, {{DCM_GantryAngle, "10"}}});
    plan.add_beam("full",
                  {{{DCM_GantryAngle, "180"}, {DCM_GantryRotationDirection, "CW"}}, {{DCM_GantryAngle, "180"}}});
    plan.add_beam("with a pause",
                  {{{DCM_GantryAngle, "1"}, {DCM_GantryRotationDirection, "CC"}}, {}, {{DCM_GantryAngle, "359"}}});
    EXPECT_THAT(gantry_angles("1"), ElementsAre(350, 355, 0, 5, 10));
    EXPECT_EQ(gantry_angles("2").size(), 69U);
    EXPECT_NEAR(gantry_angles("2")[1], 345, 1e-9);
    EXPECT_EQ(gantry_angles("3").size(), 73U);
    EXPECT_THAT(gantry_angles("4"), ElementsAre(1, 359));
    EXPECT_THAT(refusal([&] { beam(); }), HasSubstr("4 beams could be meant"));
}

TEST_F(Rt, AnIonBeamTakesTheMeanOfItsSourcesAndNamesWhatIsNotCounted) {
    plan = RtFile::plan(true);
    DcmItem& item = plan.add_beam("p", {{}});
    add_item(item, DCM_RangeShifterSequence, {{DCM_RangeShifterID, "RS4"}});
    add_item(item, DCM_ReferencedBolusSequence, {{DCM_BolusID, "wax"}});
    EXPECT_EQ(beam().sad_mm, 2200);
    EXPECT_THAT(beam().notes, ElementsAre(HasSubstr("their mean, 2200 mm"), HasSubstr("range shifter 'RS4'"),
                                          HasSubstr("bolus 'wax'")));
}

TEST_F(Rt, WhatIsNotModelledIsRefused) {
    plan.add_beam("a", {{{DCM_TableTopPitchAngle, "358"}}});
    plan.add_beam("b", {{}, {{DCM_TableTopRollAngle, "1.5"}}});
    plan.add_beam("c", {{{DCM_IsocenterPosition, ""}}});
    plan.add_beam("d", {{{DCM_TableTopPitchAngle, "360"}, {DCM_TableTopRollAngle, "0"}}});
    EXPECT_THAT(refusal([&] { beam("a"); }), HasSubstr("table pitch of -2 degrees"));
    EXPECT_THAT(refusal([&] { beam("b"); }), HasSubstr("table roll of 1.5 degrees"));
    EXPECT_THAT(refusal([&] { beam("c"); }), HasSubstr("no IsocenterPosition"));
    EXPECT_EQ(beam("d").number, 4);
}

TEST_F(Rt, FilesOfAnotherScanArePassedOverWhenFoundAndRefusedWhenNamed) {
    plan = RtFile::plan(false, "9.9");
    plan.add_beam("a", {{}});
    set = RtFile::structure_set("9.9");
    set.add_structure("a", {rectangle({0, 0}, {5, 5}, 1)});
    EXPECT_THAT(refusal([&] { beam("a"); }), HasSubstr("plan is passed over, as it belongs to another scan"));
    EXPECT_THAT(refusal([&] { structure("a"); }), HasSubstr("set is passed over"));
    EXPECT_THAT(refusal([&] { Records::read({folder.path()}, ct, folder / "plan", ""); }),
                HasSubstr("frame of reference is 9.9"));
    EXPECT_THAT(refusal([&] { Records::read({folder.path()}, ct, "", folder / "set"); }),
                HasSubstr("frame of reference is 9.9"));
    EXPECT_THAT(refusal([&] { Records::read({folder.path()}, ct, folder / "set", ""); }),
                HasSubstr("is not an RT Plan"));
    ct.frame_of_reference.clear();
    EXPECT_THAT(found().notes, Contains(HasSubstr("names no frame of reference")));
}

TEST_F(Rt, ACopyCountsOnceAndTwoPlansMustBeToldApart) {
    plan.add_beam("a", {{}});
    plan.save(folder / "plan copy");
    EXPECT_EQ(beam("1").id, "1");
    RtFile second = RtFile::plan();
    second.add_beam("a", {{{DCM_GantryAngle, "90"}}});
    second.save(folder / "second");
    EXPECT_THAT(refusal([&] { beam("1"); }), HasSubstr("--beam 1:2"));
    EXPECT_THAT(gantry_angles("1:2"), ElementsAre(90));
}

TEST_F(Rt, ANameIsNeverTakenForAnother) {
    plan.add_beam("2", {{}});
    plan.add_beam("3", {{{DCM_GantryAngle, "90"}}});
    EXPECT_THAT(refusal([&] { beam("2"); }), HasSubstr("--beam no.2"));
    EXPECT_THAT(gantry_angles("no.2"), ElementsAre(90));
    EXPECT_THAT(gantry_angles("3"), ElementsAre(90));
    set.add_structure("PTV:high", {rectangle({0, 0}, {5, 5}, 1)});
    EXPECT_THAT(refusal([&] { structure("PTV"); }), HasSubstr("there is no structure 'PTV'"));
}

TEST_F(Rt, ATruncatedFileNeverGivesFewerContours) {
    set.add_structure("a", box_contours(ct.grid, glm::dvec3(-8), glm::dvec3(8)));
    const std::size_t whole = structure("a").mask->voxel_count();
    const std::string bytes = read_file(folder / "set");
    int refused = 0;
    for (std::size_t length = 0; length < bytes.size(); length += 2) {
        write_file(folder / "set", bytes.substr(0, length));
        try {
            ASSERT_EQ(Records::read({}, {.grid = ct.grid}, "", folder / "set")
                          .structure("a", ct.grid, progress)
                          .mask->voxel_count(),
                      whole)
                << length;
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 500);
}

TEST_F(Rt, ContoursMakeHolesAndIslands) {
    Contour backwards = rectangle({-6, -6}, {6, 6}, 1);
    std::ranges::reverse(backwards);
    set.add_structure("nested", {rectangle({-10, -10}, {10, 10}, 1), backwards, rectangle({-2, -2}, {2, 2}, 1),
                                 rectangle({12, 0}, {15, 2}, 1)});
    set.add_structure("keyhole", {{{-10, -10, 1},
                                   {10, -10, 1},
                                   {10, 10, 1},
                                   {-10, 10, 1},
                                   {-10, -10, 1},
                                   {-6, -6, 1},
                                   {-6, 6, 1},
                                   {6, 6, 1},
                                   {6, -6, 1},
                                   {-6, -6, 1}}});
    set.add_structure("point", {{{3.4, -7.2, 4.5}}});
    set.add_structure("beyond", {rectangle({15, 0}, {30, 2}, 1)});
    set.add_structure("empty", {});
    set.add_structure("leaning", {{{0, 0, 0}, {9, 0, 9}, {9, 9, 9}, {0, 9, 0}}});
    EXPECT_EQ(structure("nested").mask->voxel_count(), 400U - 144 + 16 + 6);
    EXPECT_FALSE(structure("nested").is_cut);
    EXPECT_EQ(structure("KEYHOLE").mask->voxel_count(), 400U - 144);
    EXPECT_THAT(structure("point").mask->runs(), ElementsAre(raydepth::Run{23, 24, 12, 12}));
    EXPECT_EQ(structure("beyond").mask->voxel_count(), 10U);
    EXPECT_TRUE(structure("beyond").is_cut);
    EXPECT_THAT(refusal([&] { structure("empty"); }), HasSubstr("no closed contours"));
    EXPECT_THAT(refusal([&] { structure("leaning"); }), HasSubstr("do not lie in the CT's slices"));
}

TEST_F(Rt, ContoursFillTheSlicesBetweenThemButNotAGap) {
    const auto slices_filled = [&](const std::vector<double>& levels) {
        set = RtFile::structure_set();
        std::vector<Contour> contours(levels.size());
        std::ranges::transform(levels, contours.begin(), [](double z) { return rectangle({0, 0}, {1, 1}, z); });
        set.add_structure("a", contours);
        const Structure filled = structure("a");
        const auto slices = filled.mask->runs() | std::views::transform(&raydepth::Run::z);
        return std::vector(slices.begin(), slices.end());
    };
    EXPECT_THAT(slices_filled({-5, -3, 1, 3}), ElementsAre(7, 8, 10, 11));
    EXPECT_THAT(slices_filled({-13, 13}), ElementsAre(3, 16));
    EXPECT_THAT(slices_filled({-5, 1, 7}), ElementsAre(6, 7, 8, 9, 10, 11, 12, 13, 14));
    EXPECT_THAT(slices_filled({0, 0.5, 1, 1.5, 2, 2.5, 3}), ElementsAre(10, 11));
}

TEST_F(Rt, ContoursFitAGridWhoseSlicesLieAcrossAnyAxis) {
    set.add_structure("a", box_contours(ct.grid, {-3, 0, -4}, {5, 2, 2}));
    const glm::dmat3 steps = ct.grid.steps_mm;
    for (const glm::ivec3 order : {glm::ivec3(2, 0, 1), {1, 2, 0}}) {
        ct.grid = {{40, 40, 40}, {steps[order.x], -steps[order.y], steps[order.z]}};
        ct.grid.origin_mm = -ct.grid.centre_mm();
        const Structure filled = structure("a");
        EXPECT_EQ(filled.mask->voxel_count(), 8U * 2 * 3);
        EXPECT_LT(glm::distance(ct.grid.patient_from_index(filled.mask->centre()), {1, 1, -1}), 1e-9);
    }
}

TEST_F(Rt, AContourTooLongForItsLengthFieldIsRead) {
    Contour fine;
    for (int step = 0; step < 4000; ++step) fine.emplace_back(-10 + step / 200.0, -10, 1);
    fine.insert(fine.end(), {{10, -10, 1}, {10, 10, 1}, {-10, 10, 1}});
    set.add_structure("a", {fine});
    EXPECT_EQ(structure("a").mask->voxel_count(), 400U);
}

TEST_F(Rt, AMaskOnAnotherGridIsPlacedByItsGeometry) {
    Grid coarse = centred_grid({10, 10, 10}, {2, 2, 4});
    coarse.steps_mm[0] *= -1;
    coarse.origin_mm.x *= -1;
    const auto labels = [](glm::dvec3 at) { return static_cast<double>(at.x > 4) * (at.z > 0 ? 7 : 3); };
    const std::string path = save_mask(sampled(coarse, labels));
    EXPECT_THAT(refusal([&] { structure(path); }), HasSubstr("several values"));
    EXPECT_EQ(structure(path + ":7").mask->voxel_count(), 6U * 20 * 10);
    EXPECT_EQ(ct.grid.patient_from_index(structure(path + ":7").mask->centre()), glm::dvec3(7, 0, 10));
    EXPECT_THAT(refusal([&] { structure(path + ":5"); }), HasSubstr("marks no voxel"));

    for (const double inside : {0.7, 1.0, 255.0})
        EXPECT_EQ(structure(save_mask(sampled(coarse, [&](glm::dvec3 at) { return at.x > 4 ? inside : 0; })))
                      .mask->voxel_count(),
                  6U * 20 * 20);
    EXPECT_THAT(refusal([&] { structure(save_mask(water_block())); }), HasSubstr("is no mask"));
    coarse.origin_mm.z += 500;
    EXPECT_THAT(refusal([&] { structure(save_mask(sampled(coarse, [](glm::dvec3) { return 1; }))); }),
                HasSubstr("outside the CT"));
}

TEST(RealRecords, TheKneesContoursFillExactlyItsMask) {
    RAYDEPTH_NEED_DATA("knee");
    const io::Input input{real_data("knee/dicom")};
    const Volume knee = open(input);
    Records records = Records::read(input, knee, "", "");
    Progress progress;
    const Structure drawn = records.structure("GTV_Mass_CT", knee.grid, progress);
    const Structure masked = records.structure(real_data("knee/CT_mask.nii.gz"), knee.grid, progress);
    EXPECT_GT(masked.mask->voxel_count(), 10000U);
    EXPECT_THAT(drawn.mask->runs(), ElementsAreArray(masked.mask->runs()));
}

TEST(RealRecords, TheHeadsIonPlanIsFoundAmongItsSlices) {
    RAYDEPTH_NEED_DATA("head-plan");
    const io::Input input{real_data("head-plan")};
    const Records records = Records::read(input, open(input), "", "");
    const Beam beam = records.beam("Field 2", false);
    EXPECT_TRUE(beam.is_ion);
    EXPECT_EQ(beam.sad_mm, 2280);
    EXPECT_THAT(beam.poses, ElementsAre(Pose{{}, {0, -170.15853658537, -2.1219512195122}}));
    EXPECT_THAT(records.beam("1", false).notes, Contains(HasSubstr("'RS_5CM' (57 mm of water)")));
    EXPECT_EQ(records.structures.size(), 11U);
}

} // namespace
} // namespace raydepth::test
