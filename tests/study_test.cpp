// Targets, overrides, the scan's edge, comparisons and the probe, on a block of water whose answers are known.

#include "core/slice_plane.hpp"
#include "engine/change.hpp"
#include "engine/measure.hpp"
#include "engine/probe.hpp"
#include "engine/provenance.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/rt_writer.hpp"
#include "tests/support/volumes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <tbb/parallel_for.h>

namespace raydepth::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;

constexpr Shot from_front{.parallel = true, .size = {101, 101}};
constexpr Shot from_feet{.angles = {90, 90}, .parallel = true, .size = {101, 101}};

class Studies : public OnEachBackend {
protected:
    void SetUp() override {
        OnEachBackend::SetUp();
        save_planned_block(folder / "ct");
        // Air is nothing and water 1, so that depths are lengths.
        write_file(folder / "table.txt", "-1000 0\n0 1\n");
    }

    Study open_study(StudyRequest request) {
        request.input.location = folder / "ct";
        request.calibration = folder / "table.txt";
        return Study::open(request, GetParam().machine, progress);
    }
    TargetDepth target_depth(const Study& study, const Shot& shot) {
        return measure_target(study, {&shot, 1}, progress).front();
    }

    /// Looks a map up by mm right of and above its centre.
    static auto map_of(const Study& study, const Shot& shot) {
        std::vector<float> depth_mm(shot.pixel_count());
        measure_maps(study, {&shot, 1}, {study.engine().preferred_block()}, depth_mm);
        return [=](int right, int up) { return depth_mm.at((50 - up) * 101 + 50 + right); };
    }

    Scratch folder;
    Progress progress;
};

TEST_P(Studies, ATargetsDepthsAreThoseOfItsVoxels) {
    // Its centres lie 31.25, 33.75, ... 48.75 mm under the front.
    const DepthStats stats = target_depth(open_study({.target = "Target"}), from_front).stats;
    EXPECT_EQ(stats.count, 8 * 8 * 8);
    EXPECT_NEAR(stats.min_mm, 31.25, 0.01);
    EXPECT_NEAR(stats.mean_mm(), 40, 0.01);
    EXPECT_NEAR(stats.max_mm, 48.75, 0.01);
    EXPECT_NEAR(stats.spread_mm(), 2.5 * std::sqrt(63.0 / 12), 0.01);
    EXPECT_NEAR(target_depth(open_study({.target = "Body"}), from_front).stats.max_mm, 78.75, 0.01);
    EXPECT_NEAR(target_depth(open_study({}), {.angles = {30}}).stats.mean_mm(), 40 / std::cos(glm::radians(30.0)),
                0.02);
}

TEST_P(Studies, MapsEndOnTheTargetsNearAndFarSurface) {
    const Shot cone{.sad_mm = 100, .size = {101, 101}};
    const auto proximal = map_of(open_study({.target = "Target", .depth_to = DepthTo::proximal}), cone);
    const auto distal = map_of(open_study({.target = "Target", .depth_to = DepthTo::distal}), cone);
    EXPECT_NEAR(proximal(0, 0), 30, 0.01);
    EXPECT_NEAR(distal(8, -5), 50 * glm::length(glm::dvec3(8, 5, 100)) / 100, 0.02);
    // This ray leaves through the target's side, 1000 / 11 mm down the axis.
    EXPECT_NEAR(distal(11, 0), (1000.0 / 11 - 60) * std::hypot(11, 100) / 100, 0.02);
    EXPECT_THAT(proximal(12, 0), IsNan());
}

TEST_P(Studies, OverridesAndTheBodyChangeTheDensitiesInOrder) {
    EXPECT_NEAR(map_of(open_study({.overrides = {{"Target", 2.5F}}}), from_front)(0, 0), 110, 0.02);
    EXPECT_NEAR(map_of(open_study({.overrides = {{"Target", 2.5F}, {"Body", 0.5F}}}), from_front)(0, 0), 40, 0.02);
    const Study inside = open_study({.body = "Target"});
    EXPECT_NEAR(map_of(inside, from_front)(0, 0), 20, 0.02);
    EXPECT_NEAR(map_of(inside, from_front)(20, 0), 0, 1e-9);
    EXPECT_NEAR(inside.engine().probe_mm(from_front, {50, 50}), 20, 1e-9);
    EXPECT_THAT(target_depth(inside, from_feet).why_masked, IsEmpty()) << "what is ignored cannot be cut";
    EXPECT_THAT(provenance_of(inside, "").options, HasSubstr("--body Target"));

    StudyRequest undone = inside.request();
    undone.body.clear();
    EXPECT_NEAR(map_of(Study::open(undone, inside.machine(), progress, &inside), from_front)(20, 0), 80, 0.02);
}

TEST_P(Studies, DirectionsThroughTheCutFaceAreMasked) {
    const Study study = open_study({.target = "Target"});
    const AngleMap map = measure_angles(study, from_front, {0, 25, 35, 90, 270}, {90}, progress);
    // The corner of the target nearest to the feet clears the cut up to atan(31.25 / 48.75), or 32.7 degrees.
    for (const int clear : {0, 1, 4}) EXPECT_THAT(map.depths[clear].why_masked, IsEmpty()) << clear;
    for (const int cut : {2, 3}) EXPECT_THAT(map.depths[cut].why_masked, HasSubstr("inferior edge")) << cut;
    EXPECT_NEAR(map.depths[4].stats.mean_mm(), 20, 0.01);
    EXPECT_NEAR(target_depth(open_study({.target = "Target", .ignores_scan_edge = true}), from_feet).stats.mean_mm(),
                40, 0.01);

    EXPECT_THAT(map_of(open_study({.target = "Target", .depth_to = DepthTo::distal}), from_feet)(0, 0), IsNan());
    EXPECT_THAT(probe_ray(study, from_feet, {0, 0}).fault, HasSubstr("inferior"));
    EXPECT_THAT(probe_ray(study, from_feet, {45, 0}).fault, IsEmpty());
    EXPECT_EQ(share_through_edge(study, from_feet), 1);
    EXPECT_THAT(scan_edge_outline(study, from_front).strokes, IsEmpty());
    EXPECT_FALSE(scan_edge_outline(study, from_feet).strokes.empty());
}

TEST_P(Studies, AShiftShowsASetUpErrorAtTheSamePlacesInTheRoom) {
    const Study study = open_study({.target = "Target", .shift_mm = glm::dvec3(5, -3, 2)});
    Shot to_isocenter = from_front;
    to_isocenter.stop_mm = 0;
    const auto change = map_of(study, to_isocenter);
    EXPECT_NEAR(change(0, 0), 3, 0.02);
    EXPECT_NEAR(change(42, 0), 43, 0.02);
    EXPECT_NEAR(change(-38, 0), -40, 0.02);
    EXPECT_THAT(change(0, -39), IsNan()) << "the moved scan no longer covers this ray";
    const DepthStats stats = target_depth(study, from_front).stats;
    EXPECT_NEAR(stats.min_mm, 3, 0.02);
    EXPECT_NEAR(stats.max_mm, 3, 0.02);
    EXPECT_NEAR(read_point(study, from_front, {0, 0, 0}).depth_mm.value_or(0), 3, 1e-6);
}

TEST_P(Studies, AnotherScanMayHaveAnyGridButNotAnyFrame) {
    // 4 mm more at the front, on a finer grid that ends at z = -20.
    Grid finer = centred_grid({50, 50, 25}, glm::dvec3(2));
    finer.origin_mm.z += 5;
    const Volume later = sampled(
        finer, [](glm::dvec3 at) { return std::abs(at.x) < 40 && at.y > -44 && at.y < 40 && at.z < 20 ? 0 : -1000; });
    save_ct(later, folder / "later");
    save_ct(later, folder / "elsewhere", "9.9");
    const Study study = open_study({.other = folder / "later"});
    EXPECT_NEAR(map_of(study, from_front)(10, 10), 4, 0.02);
    EXPECT_THAT(map_of(study, from_front)(10, -30), IsNan());

    std::vector<float> change_mm(study.grid().voxel_count());
    measure_grid(study, from_front, study.grid(), {4, 4, 4}, change_mm, progress);
    EXPECT_NEAR(change_mm[study.grid().offset_of({24, 24, 16})], 4, 0.02);
    const Change change = change_in_volume(study, change_mm);
    EXPECT_EQ(change.masked, 32U * 32 * 8);
    EXPECT_EQ(change.stats.count, 32 * 32 * 16);
    EXPECT_NEAR(change.stats.max_mm, 4, 0.02);

    EXPECT_THAT(refusal([&] { open_study({.other = folder / "elsewhere"}); }), HasSubstr("another frame of reference"));
    EXPECT_NEAR(map_of(open_study({.other = folder / "elsewhere", .shift_mm = glm::dvec3(0)}), from_front)(10, 10), 4,
                0.02);
    EXPECT_THAT(refusal([&] { open_study({.body = "Body", .other = folder / "later"}); }),
                HasSubstr("a structure set of its own"));
}

TEST_P(Studies, WhatOnlyOneScanTakesInIsNoChange) {
    // A sheet too thin to be a cut lies in front of half of the block, beyond the first scan's field of view.
    const auto with_sheet = [](glm::dvec3 at) {
        const bool in_block = std::abs(at.x) < 40 && std::abs(at.y) < 40 && at.z < 20;
        return in_block || (at.x > 0 && at.y > -70 && at.y < -65) ? 0 : -1000;
    };
    save_ct(sampled(centred_grid({48, 64, 32}, glm::dvec3(2.5)), with_sheet), folder / "wider");
    const Study study = open_study({.other = folder / "wider"});
    EXPECT_THAT(target_depth(study, {.isocenter_mm = {10, 0, 0}}).why_masked, HasSubstr("outside one of the scans"));
    EXPECT_THAT(target_depth(study, {.angles = {180}, .isocenter_mm = {10, 0, 0}}).why_masked, IsEmpty());
    const auto change = map_of(study, from_front);
    EXPECT_NEAR(change(-10, 0), 0, 0.02);
    EXPECT_THAT(change(10, 0), IsNan());
}

TEST_P(Studies, TheProbeFindsTheSurfacesAndBothDepths) {
    const RayProfile profile = probe_ray(open_study({.overrides = {{"Target", 2}}}), {.sad_mm = 500}, {5, 0});
    const double slant = std::hypot(5, 500) / 500;
    const RayPoint entry = profile.entry.value_or(RayPoint{}), exit = profile.exit.value_or(RayPoint{});
    EXPECT_NEAR(entry.distance_mm, 460 * slant, 0.01);
    EXPECT_LT(glm::distance(exit.place_mm, {5.4, 40, 0}), 0.01);
    EXPECT_NEAR(profile.at_isocenter.depth_mm, 50 * slant, 1e-6);
    EXPECT_EQ(profile.at_isocenter.hu, 0);
    EXPECT_EQ(profile.at_isocenter.density, 2);
    EXPECT_NEAR(profile.points.back().depth_mm, 100 * slant, 1e-6);
}

TEST_P(Studies, AnAngleMapCanBeCancelled) {
    const Study study = open_study({.target = "Target"});
    progress.cancel();
    EXPECT_THROW(measure_angles(study, from_front, usual_gantry_deg(), usual_couch_deg(), progress), Cancelled);
}

TEST_P(Studies, ARealTargetsFiguresAreWithinHalfAMillimetreOfAllItsVoxels) {
    RAYDEPTH_NEED_DATA("knee");
    const Study study =
        Study::open({.input = {real_data("knee/dicom")}, .target = "GTV_Mass_CT", .ignores_scan_edge = true},
                    GetParam().machine, progress);
    std::vector<glm::dvec3> voxels;
    study.target().value_or(Structure{}).mask->for_each_voxel([&](glm::ivec3 voxel) {
        voxels.push_back(study.grid().patient_from_index(voxel));
    });
    for (const Angles angles : {Angles{0}, {135, 20}, {90, 80}}) {
        const Shot shot{.angles = angles, .isocenter_mm = voxels.front()};
        std::vector<float> exact_mm(voxels.size());
        tbb::parallel_for(std::size_t{0}, voxels.size(), [&](std::size_t at) {
            exact_mm[at] =
                static_cast<float>(study.engine().probe_mm(segment_to(shot, voxels[at]), shot.interpolation));
        });
        const DepthStats exact = stats_of(exact_mm), found = target_depth(study, shot).stats;
        EXPECT_NEAR(found.min_mm, exact.min_mm, 0.5);
        EXPECT_NEAR(found.mean_mm(), exact.mean_mm(), 0.5);
        EXPECT_NEAR(found.max_mm, exact.max_mm, 0.5);
    }
}

RAYDEPTH_ON_EACH_BACKEND(Studies);

TEST(ScanEdge, LungsAreCutTooAndAThinCouchIsNot) {
    const auto chest = [](glm::dvec3 at) {
        const double radius = std::hypot(at.x, at.y);
        return (radius > 20 && radius < 30) || (at.y > 34 && at.y < 37) ? 1 : 0.0;
    };
    const ScanEdge edge(sampled(centred_grid({80, 80, 10}, {1, 1, 2}), chest), Calibration::identity(),
                        {.size = {80, 80, 10}});
    ASSERT_EQ(edge.faces().size(), 2U);
    for (const CutFace& face : edge.faces()) {
        EXPECT_EQ(face.axis, 2);
        EXPECT_TRUE(face.cuts({40, 40}));
        EXPECT_TRUE(face.cuts({40, 65}));
        EXPECT_FALSE(face.cuts({40, 75}));
    }
}

TEST(Outlines, FollowAStructureInTheBeamsEyeAndOnASlice) {
    const Grid grid = centred_grid({40, 40, 40}, glm::dvec3(1));
    const std::array drawn{DrawnStructure{{}, box_contours(grid, {2, -10, -4}, {12, 10, 8})}};
    const Structure box = fill_contours(drawn, grid).front();
    const auto expect_bounds = [](const std::vector<Stroke>& strokes, glm::vec4 expected) {
        glm::vec2 low(HUGE_VALF), high(-HUGE_VALF);
        for (const Stroke& stroke : strokes) {
            low = glm::min(low, stroke.from);
            high = glm::max(high, stroke.from);
        }
        for (int side = 0; side < 4; ++side) EXPECT_NEAR(glm::vec4(low, high)[side], expected[side], 1) << side;
    };
    // Its front is magnified by 100 / 90, and its back by 100 / 110.
    expect_bounds(silhouette(*box.mask, grid, {.sad_mm = 100, .size = {100, 100}, .pixel_mm = 0.5}),
                  {50 + 4 / 1.1, 50 - 16 / 0.9, 50 + 24 / 0.9, 50 + 8 / 0.9});
    expect_bounds(section(*box.mask, grid, plane_of(Cut::axial, {0, 4, 0}, {100, 100}, 0.5)), {54, 22, 74, 62});
    expect_bounds(section(*box.mask, grid, plane_of(Cut::sagittal, {5, 4, 0}, {100, 100}, 0.5)), {22, 34, 62, 58});
    EXPECT_THAT(section(*box.mask, grid, plane_of(Cut::coronal, {0, 11, 0}, {100, 100}, 0.5)), IsEmpty());
}

} // namespace
} // namespace raydepth::test
