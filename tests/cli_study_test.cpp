// depth-volume, angles, and the options for plans, structures and comparisons, through the real executable.

#include "tests/support/cli_fixture.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/rt_writer.hpp"
#include "tests/support/saved.hpp"
#include "tests/support/volumes.hpp"

#include <nlohmann/json.hpp>

namespace raydepth::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class CliStudy : public CommandTest {
protected:
    CliStudy() {
        save_planned_block(folder / "Jane Doe");
        std::filesystem::create_directory_symlink("Jane Doe", folder / "ct");
    }

    json report(const std::string& line) { return json::parse(succeed(line + " --json").out); }
    void expect_refusal(int status, const std::string& line, const std::string& cause) {
        const Words before = folder.list();
        const Finished finished = run_raydepth(words(line), folder);
        EXPECT_EQ(finished.status, status) << line;
        EXPECT_THAT(finished.err, HasSubstr(cause)) << line;
        EXPECT_EQ(folder.list(), before) << line;
    }
};

TEST_F(CliStudy, ADepthVolumeLiesOnTheCtsOwnGridInEveryFormatThatCanHoldIt) {
    Volume turned = phantom("30x26x12");
    turned.grid.steps_mm = glm::dmat3(0.8, 0.6, 0, 0.6, -0.8, 0, 0, 0, -1) * turned.grid.steps_mm;
    Volume tilted = phantom("30x26x12");
    tilted.grid.steps_mm[2].y = 9;
    save_ct(turned, folder / "turned");
    save_ct(tilted, folder / "tilted");
    for (const auto& [ct, ending] : {std::pair{"turned", "nrrd"},
                                     {"turned", "mha"},
                                     {"turned", "nii"},
                                     {"turned", "nii.gz"},
                                     {"tilted", "nrrd"},
                                     {"tilted", "mha"}}) {
        SCOPED_TRACE(fmt::format("{} as {}", ct, ending));
        succeed(fmt::format("depth-volume {} --gantry 50 --couch 15 --isocenter 1,2,3 -o depth.{}", ct, ending));
        Volume saved = open(folder / fmt::format("depth.{}", ending));
        const Engine engine(std::make_shared<const Volume>(open(folder / ct)), Calibration::standard(),
                            {BackendKind::cpu});
        expect_volume_contract(engine, {.angles = {50, 15}, .isocenter_mm = {1, 2, 3}}, voxels_of(saved), 1000);
        saved.not_hu.reset();
        expect_same_volume(saved, engine.volume(), HUGE_VALF);
    }
    for (const char* ending : {"nii", "nii.gz", "tif"})
        expect_refusal(1, fmt::format("depth-volume tilted --view ap -o no.{}", ending), ".nrrd or .mha");
    succeed("depth-volume tilted --view ap -o depth.npy");
    EXPECT_THAT(read_file(folder / "depth.npy").substr(0, 128), HasSubstr("(12, 26, 30)"));
}

TEST_F(CliStudy, AGzippedVolumeOfManyPartsReadsBackWhole) {
    for (const char* name : {"depth.nii", "depth.nii.gz"})
        succeed(fmt::format("depth-volume phantom:128x128x80 --backend cpu --view pa -o {}", name));
    EXPECT_EQ(voxels_of(open(folder / "depth.nii.gz")), voxels_of(open(folder / "depth.nii")));
}

TEST_F(CliStudy, NearestTakesABlockOfThreeSides) {
    const json made = report("depth-volume ct --beam left --interpolation nearest --block 8x2x4 -o depth.mha");
    EXPECT_EQ(made["block"], json({8, 2, 4}));
    EXPECT_EQ(made["source_mm"][0], 805);
    EXPECT_THAT(SavedMap(folder / "depth.mha").field("raydepth_backend"), HasSubstr("block 8x2x4"));
}

TEST_F(CliStudy, AnIonBeamSwitchesTheDefaultCalibrationAndItsNotesAreSaved) {
    save_planned_block(folder / "ions", true);
    const std::string render = "render ions --size 9x9 -o map.mha";
    EXPECT_EQ(report(render)["calibration"], "electron-density");
    EXPECT_EQ(report(render + " --beam 1 --calibration electron-density")["calibration"], "electron-density");
    EXPECT_EQ(report(render + " --plan ions/plan.dcm --beam front")["calibration"], "stopping-power");
    const SavedMap map(folder / "map.mha");
    EXPECT_EQ(map.shot().sad_mm, 2200);
    EXPECT_THAT(map.field("raydepth_note_1"), HasSubstr("their mean"));
}

TEST_F(CliStudy, AnArcGivesAStackWithTheTargetsDepthInEachView) {
    const json views = report("render ct --beam arc --structure target --size 9x9 -o arc.npy")["views"];
    ASSERT_EQ(views.size(), 5U);
    EXPECT_EQ(views[1]["gantry"], 355);
    EXPECT_NEAR(views[2]["target"]["mean_mm"], 40, 0.05);
}

TEST_F(CliStudy, OutputsRecordOverridesAndNoFolder) {
    const Words arguments{"render",     "ct",        "--body",   "Body",    "--override", "Target=2", "--override",
                          "Target = 3", "--compare", "Jane Doe", "--shift", "0,-2,0",     "--stop",   "0",
                          "--size",     "9x9",       "--pixel",  "1",       "-o",         "map.mha"};
    const Finished finished = run_raydepth(arguments, folder);
    EXPECT_THAT(finished.err, HasSubstr("depth changes by +6.00 mm on average"));
    const SavedMap map(folder / "map.mha");
    EXPECT_THAT(map.field("raydepth_options"),
                HasSubstr("--body Body --override 'Target=2' --override 'Target=3' --compare OTHER_CT --shift 0,-2,0"));
    EXPECT_THAT(map.bytes, Not(HasSubstr("Jane")));
}

TEST_F(CliStudy, AnglesWritesARowADirectionAndSaysWhyOneIsMasked) {
    write_file(folder / "=1+1,x.txt", "-1000 0\n0 1\n");
    const Finished finished = succeed(
        "angles ct --structure Target --parallel --gantry 0:180:90 --couch 0:180:90 --calibration =1+1,x.txt -o a.csv");
    EXPECT_THAT(finished.err, HasSubstr("1 of 4 directions are masked"));
    const std::string csv = read_file(folder / "a.csv");
    EXPECT_THAT(io::split(csv, "\n"),
                ElementsAre(StartsWith("gantry,couch,min_mm,mean_mm,max_mm,"),
                            StartsWith("0,0,31.250,40.000,48.750,5.728,,\"'=1+1,x.txt\","), StartsWith("90,0,31.250,"),
                            StartsWith("0,90,31.250,"),
                            StartsWith("90,90,,,,,the patient goes on past the scan's inferior edge,"), ""));
    EXPECT_EQ(report("angles ct --plan ct/plan.dcm -o a.png")["directions"].size(), 72U * 19);
    EXPECT_EQ(read_png(folder / "a.png").size, glm::ivec2(1500, 560));
    EXPECT_NEAR(report("angles ct --gantry 90 --shift 3,0,0 -o a.csv")["directions"][0]["mean_mm"], 3, 0.02);
}

TEST_F(CliStudy, RaysThroughTheScansEdgeAreReported) {
    EXPECT_EQ(report("render ct --view inferior --size 9x9 -o a.npy")["views"][0]["through_scan_edge"], true);
    EXPECT_EQ(report("render ct --view superior --size 9x9 -o a.npy")["views"][0]["through_scan_edge"], false);
    EXPECT_THAT(succeed("depth-volume ct --view inferior -o a.npy").err, HasSubstr("read too shallow"));
}

TEST_F(CliStudy, InfoListsWhatLiesBesideTheCt) {
    const json info = report("info ct");
    EXPECT_EQ(info["beams"][2]["poses"].size(), 5U);
    EXPECT_EQ(info["structures"][1]["volume_cm3"], 8);
    EXPECT_THAT(succeed("info ct").out, HasSubstr("2, left of Trial: gantry 90, couch 0"));
}

TEST_F(CliStudy, MistakesAreRefusedWithTheirCause) {
    succeed("depth-volume ct --view ap -o other.nrrd");
    expect_refusal(2, "depth-volume ct -o a.nrrd", "needs a direction");
    expect_refusal(2, "depth-volume ct --gantry 0:20:10 -o a.nrrd", "one direction");
    expect_refusal(2, "depth-volume ct --view ap -o a.png", "must end in");
    expect_refusal(2, "depth-volume ct --view ap --block 16x16x8 -o a.nrrd", "2048 threads");
    expect_refusal(2, "depth-volume ct --view ap --compare other.nrrd -o other.nrrd", "would replace the input");
    expect_refusal(2, "angles ct -o a.mha", ".csv or .png");
    expect_refusal(2, "render ct --to distal -o a.mha", "needs a --structure");
    expect_refusal(2, "render ct --structure Target --to distal --stop 0 -o a.mha", "give one");
    expect_refusal(2, "render ct --override Target -o a.mha", "a structure and its density");
    expect_refusal(2, "render ct --override Target=300 -o a.mha", "not HU");
    expect_refusal(1, "depth-volume ct --beam arc -o a.nrrd", "add --gantry");
    expect_refusal(1, "render ct --plan ct/plan.dcm -o a.mha", "--beam 3");
    expect_refusal(1, "angles ct --structure PTV -o a.csv", "choose one:\n  Body\n  Target");
    expect_refusal(1, "render phantom:9x9x9 --beam 1 -o a.mha", "--plan");
}

} // namespace
} // namespace raydepth::test
