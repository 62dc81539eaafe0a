// The real executable, with no display.

#include "tests/support/cli_fixture.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/saved.hpp"
#include "tests/support/volumes.hpp"

#include <nlohmann/json.hpp>

namespace raydepth::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Cli : public CommandTest {
protected:
    Finished render(const std::string& options) { return succeed("render phantom:96x96x64 " + options); }

    Engine engine{std::make_shared<const Volume>(phantom("96x96x64")), Calibration::standard(), {BackendKind::cpu}};
};

TEST_F(Cli, EveryBeamAndImageOptionReachesTheMap) {
    render("--gantry -137 --couch 20 --collimator 35 --isocenter -5,10.5,3 --sad 800 --position ffdl --parallel --stop "
           "12 --size 52x34 "
           "--pixel 6 --mode depth --interpolation nearest --block 7x3 --threads 1 --backend cpu -o map.mha");
    const Shot shot{{-137, 20, 35},        PatientPosition::ffdl, {-5, 10.5, 3}, 800, true, 12, {52, 34}, 6,
                    Interpolation::nearest};
    const SavedMap map(folder / "map.mha");
    EXPECT_EQ(map.shot(), shot);
    EXPECT_EQ(map.field("raydepth_backend"), "cpu, block 7x3");
    expect_contract(engine, shot, map.depth_mm);
}

TEST_F(Cli, RecordedOptionsReproduceTheMap) {
    render("--view left --size 40x30 --calibration stopping-power -o first.mha");
    const SavedMap first(folder / "first.mha");
    render(first.field("raydepth_options") + " -o second.mha");
    EXPECT_THAT(SavedMap(folder / "second.mha").depth_mm,
                testing::Pointwise(testing::FloatNear(0.001), first.depth_mm));
}

TEST_F(Cli, EveryFormatHoldsTheSameFloatsTopRowFirstAndNamesItsCalibration) {
    const std::string options = "--gantry 0:90:30 --size 21x13 --pixel 20 -o stack.";
    render(options + "mha");
    const std::vector<float> expected = SavedMap(folder / "stack.mha").depth_mm;
    ASSERT_EQ(expected.size(), 3U * 21 * 13);
    for (const std::string extension : {"mha", "nrrd", "nii", "nii.gz"}) {
        render(options + extension);
        const Volume stack = open(folder / ("stack." + extension));
        EXPECT_EQ(voxels_of(stack), expected) << extension;
        EXPECT_EQ(stack.grid.patient_from_index({10, 6, 0}), glm::dvec3(0)) << extension;
        EXPECT_EQ(stack.grid.patient_from_index({11, 7, 0}), glm::dvec3(20, 20, 0)) << extension;
    }
    const std::string floats(reinterpret_cast<const char*>(expected.data()), expected.size() * sizeof(float));
    render(options + "npy");
    EXPECT_THAT(read_file(folder / "stack.npy"), HasSubstr("'shape': (3, 13, 21)"));
    EXPECT_EQ(read_file(folder / "stack.npy").substr(128), floats);
    render(options + "tif");
    EXPECT_THAT(read_file(folder / "stack.tif"), HasSubstr(floats.substr(floats.size() / 3 * 2)));
    render(options + "png");
    for (const char* name : {"stack.mha", "stack.nrrd", "stack.nii", "stack.tif", "stack-0002.png"}) {
        EXPECT_THAT(read_file(folder / name), HasSubstr("electron-density")) << name;
    }
}

TEST_F(Cli, RangesLeaveOutStopAndRunGantryFastest) {
    const json report = json::parse(render("--gantry 0:0.9:0.3 --couch 20:0:-10 --size 8x8 --json -o stack.mha").out);
    std::vector<double> gantries, couches;
    for (const json& view : report["views"]) {
        gantries.push_back(view["gantry"]);
        couches.push_back(view["couch"]);
    }
    EXPECT_THAT(gantries, ElementsAre(0, 0.3, 0.6, 0, 0.3, 0.6));
    EXPECT_THAT(couches, ElementsAre(20, 20, 20, 10, 10, 10));
    const std::vector<float> stack = SavedMap(folder / "stack.mha").depth_mm;
    const Shot last{.angles = {0.6, 10}, .size = {8, 8}, .pixel_mm = report["pixel_mm"]};
    expect_contract(engine, last, std::span(stack).last(64));
}

TEST_F(Cli, PictureIsTheMapThroughTheWindowWithItsColourBar) {
    const std::string options = "--size 420x300 --window 50,250 --colours grey -o ";
    render(options + "map.mha");
    render(options + "plain.png --no-annotations");
    render(options + "marked.png");
    const std::vector<float> depth_mm = SavedMap(folder / "map.mha").depth_mm;
    const io::Picture plain = read_png(folder / "plain.png");
    for (std::size_t at = 0; at < depth_mm.size(); ++at)
        ASSERT_NEAR(plain.pixels.at(at).g, 255 * std::clamp((depth_mm[at] - 50) / 200, 0.0F, 1.0F), 0.51);
    io::Picture marked = read_png(folder / "marked.png");
    EXPECT_NEAR(marked.at(400, 195).g, 250, 5);
    EXPECT_NEAR(marked.at(400, 238).g, 127, 5);
}

TEST_F(Cli, WithNoDisplayTheViewerSavesAPictureUnderANewName) {
    write_file(folder / "raydepth-0001.png", "earlier");
    EXPECT_THAT(succeed("phantom:32x32x32").err, HasSubstr(folder / "raydepth-0002.png"));
    EXPECT_EQ(read_png(folder / "raydepth-0002.png").size, glm::ivec2(1024));
    EXPECT_EQ(read_file(folder / "raydepth-0001.png"), "earlier");
}

TEST_F(Cli, InfoAndDevicesPrintOneJsonObject) {
    const json info = json::parse(succeed("info phantom:40x50x71 --json").out);
    EXPECT_EQ(info["size"], json({40, 50, 71}));
    EXPECT_EQ(info["spacing_mm"], json({10, 8, 5}));
    EXPECT_THAT(succeed("info phantom:40x50x71").out, HasSubstr("40 x 50 x 71"));
    EXPECT_EQ(json::parse(succeed("devices --json").out)["cuda"].size(), find_hardware().gpus.size());
}

TEST_F(Cli, WithoutAGpuItSaysSo) {
    const Words no_gpu{
        "env", "CUDA_VISIBLE_DEVICES=-1", program_folder() / "raydepth", "render", "phantom:8x8x8", "-o", "map.npy"};
    EXPECT_THAT(run(no_gpu, folder.path()).err, HasSubstr("using the CPU"));
    const Finished forced = run(joined(no_gpu, {"--backend", "cuda"}), folder.path());
    EXPECT_EQ(forced.status, 1);
    EXPECT_THAT(forced.err, HasSubstr("--backend cpu"));
}

TEST_F(Cli, EveryHelpHasExamples) {
    for (const char* line : {"--help", "render --help", "info --help", "devices --help", "bench --help"})
        EXPECT_THAT(succeed(line).out, HasSubstr("Examples:"));
}

TEST_F(Cli, WrongUsageIsStatusTwoAndNamesTheCause) {
    for (const auto& [options, cause] : {std::pair{"--gantry nan", "--gantry"},
                                         {"--sad inf", "--sad"},
                                         {"--sad 0", "--sad"},
                                         {"--pixel -1", "--pixel"},
                                         {"--gantry 0:10:0", "STEP"},
                                         {"--gantry 0:360:1e-9", "views"},
                                         {"--size 0x5", "--size"},
                                         {"--size 99999x5", "16384"},
                                         {"--size 10", "1024x768"},
                                         {"--block 64x32", "2048 threads"},
                                         {"--isocenter 1,2", "--isocenter"},
                                         {"--view top", "superior"},
                                         {"--view ap --gantry 3", "excludes"},
                                         {"--stop -2000", "behind the source"},
                                         {"--window 9,1", "--window"},
                                         {"--threads 0", "--threads"},
                                         {"--mode sketch", "--mode"},
                                         {"--frobnicate", "--frobnicate"}}) {
        const Finished finished = run_raydepth(words(std::string("render phantom -o map.mha ") + options), folder);
        EXPECT_EQ(finished.status, 2) << options;
        EXPECT_THAT(finished.err, HasSubstr(cause));
    }
    for (const char* line :
         {"render phantom -o map.jpg", "render phantom", "--gantry 90 render phantom -o map.mha", "--gantry 0:90:10"}) {
        EXPECT_EQ(run_raydepth(words(line), folder).status, 2) << line;
    }
    EXPECT_THAT(folder.list(), testing::IsEmpty());
}

TEST_F(Cli, AProblemWithTheRunIsStatusOneAndNamesTheFile) {
    for (const auto& [line, cause] : {std::pair{"render nowhere -o map.mha --json", "nowhere: there is no such"},
                                      {"render phantom -o no/map.mha", "no/map.mha: its folder"},
                                      {"render phantom -o map.mha --calibration odd", "odd: a calibration"},
                                      {"render phantom:8x8x8 -o map.mha --calibration none", "HU"},
                                      {"render phantom -o map.mha --size 16384x16384 --gantry 0:3000:1", "memory"},
                                      {"info phantom:8192x8192x8192", "memory"},
                                      {"phantom --screenshot window.png", "window"}}) {
        const Finished finished = run_raydepth(words(line), folder);
        EXPECT_EQ(finished.status, 1) << line;
        EXPECT_THAT(finished.err, HasSubstr(cause));
        EXPECT_EQ(finished.out, "");
    }
}

TEST_F(Cli, AWriteThatFailsLeavesTheEarlierFileWhole) {
    for (const std::string name : {"map.mha", "map.nrrd", "map.nii", "map.nii.gz", "map.tif", "map.npy", "map.png"}) {
        write_file(folder / name, "earlier");
        // A limit on file size fails a write half way, as a full disk does.
        const Finished finished = run({"prlimit", "--fsize=4000", program_folder() / "raydepth", "render",
                                       "phantom:64x64x64", "--backend", "cpu", "--size", "300x300", "-o", name},
                                      folder.path());
        EXPECT_EQ(finished.status, 1);
        EXPECT_THAT(finished.err, HasSubstr(name + ": it cannot be written"));
        EXPECT_EQ(read_file(folder / name), "earlier");
    }
    EXPECT_EQ(folder.list().size(), 7U);
}

TEST_F(Cli, TheInputIsNeverOverwritten) {
    render("--size 8x8 -o ct.mha");
    EXPECT_EQ(run_raydepth(words("render ct.mha -o ./ct.mha"), folder).status, 2);
}

} // namespace
} // namespace raydepth::test
