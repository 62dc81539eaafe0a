// The real window on a real X server.

#include "io/calibration_file.hpp"
#include "tests/support/dicom_writer.hpp"
#include "tests/support/format_samples.hpp"
#include "tests/support/volumes.hpp"
#include "tests/support/window_fixture.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include <thread>

namespace raydepth::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

constexpr const char* small_chest = "phantom:128x128x96";
// In a window of 1280x720.
constexpr glm::ivec2 centre = picture_centre;
constexpr glm::ivec2 gantry_field(1170, 153), stop_box(1078, 321), double_block_x(1235, 146),
    calibration_list(1170, 237);
constexpr glm::ivec2 export_csv(1192, 317), cell_of_4x2(1052, 466), layered_box(975, 261);
constexpr glm::ivec2 second_series(640, 374), accept_rescale(1115, 297);

Engine reference_for(const std::string& input, const char* calibration = "electron-density") {
    return {
        std::make_shared<const Volume>(open(io::Input{input})), io::read_calibration(calibration), {BackendKind::cpu}};
}

class Window : public WindowTest {
protected:
    DrivenWindow& start(const std::string& input, const Words& options = {}) {
        return open_window(input, joined({"--maximise", "beam"}, options));
    }

    /// The main job: drag, change the block, take a screenshot, and check what it holds.
    void orbit_tune_and_save(const std::string& input, const Words& options, const std::string& path) {
        DrivenWindow& window = start(input, joined({"--block", "8x8"}, options));
        window.drag(centre, centre + glm::ivec2(-120, 48));
        window.click(double_block_x);
        window.keys({"Right", "Down"});
        const SavedMap map = window.screenshot();

        const Shot shot = map.shot();
        EXPECT_EQ(shot.size, picture_size);
        const double degrees_per_pixel = 240.0 / picture_size.y;
        EXPECT_LT(glm::distance(shot.orientation().up, anatomical(120 * degrees_per_pixel, 48 * degrees_per_pixel).up),
                  1e-5);
        EXPECT_THAT(map.field("raydepth_backend"), EndsWith("block 32x4; " + path));
        const Engine reference = reference_for(input);
        expect_contract(reference, shot, map.depth_mm);
        EXPECT_EQ(read_png(window.last_picture()).size, picture_size);

        window.keys({"h"});
        for (const glm::ivec2 size : {glm::ivec2(1919, 1079 + 29), {524, 340 + 29}, {1, 1}}) {
            window.resize(size);
            const SavedMap resized = window.screenshot();
            EXPECT_EQ(resized.shot().size, glm::max(size - glm::ivec2(0, 29), 1));
            expect_contract(reference, resized.shot(), resized.depth_mm);
        }
        EXPECT_EQ(window.quit().status, 0);
    }
};

TEST_F(Window, OrbitTuneAndSaveOnTheCpu) {
    orbit_tune_and_save(small_chest, {"--backend", "cpu"}, "CPU");
}

TEST_F(Window, OrbitTuneAndSaveWithCudaThroughTheHost) {
    RAYDEPTH_NEED_GPU();
    orbit_tune_and_save(small_chest, {"--no-interop"}, "CUDA, copied through the host");
}

TEST_F(Window, OrbitTuneAndSaveTheThoraxWithCudaInterop) {
    RAYDEPTH_NEED_GPU();
    RAYDEPTH_NEED("gpu", std::getenv("RAYDEPTH_TEST_DISPLAY") != nullptr,
                  "RAYDEPTH_TEST_DISPLAY, an X display on the GPU");
    RAYDEPTH_NEED_DATA("thorax");
    orbit_tune_and_save(real_data("thorax"), {}, "CUDA-OpenGL interop");
}

TEST_F(Window, AnIllegalBlockIsNotLaunched) {
    DrivenWindow& window = start(small_chest, {"--block", "32x32"});
    window.keys({"Right"});
    EXPECT_THAT(window.screenshot().field("raydepth_backend"), HasSubstr("block 32x32"));
    window.keys({"Down"});
    EXPECT_THAT(window.screenshot().field("raydepth_backend"), HasSubstr("block 64x16"));
}

TEST_F(Window, ASweepIsExportedAndItsCellsSetTheBlock) {
    DrivenWindow& window = start("phantom:16x16x16", {"--backend", "cpu", "--pixel", "8"});
    window.keys({"b"});
    window.wait_for("Timing blocks");
    window.wait_for("phantom:16x16x16 - ");
    window.click(export_csv);
    window.click(cell_of_4x2);
    window.keys({"g"});
    EXPECT_THAT(read_file(window.folder / "raydepth-0001.csv"), HasSubstr("\n4,2,"));
    EXPECT_THAT(window.screenshot().field("raydepth_backend"), HasSubstr("block 4x2"));
}

TEST_F(Window, TheLayoutSwitchesLive) {
    RAYDEPTH_NEED_GPU();
    DrivenWindow& window = start(small_chest);
    EXPECT_THAT(window.screenshot().field("raydepth_backend"), HasSubstr("layered"));
    window.click(layered_box);
    SavedMap map = window.screenshot();
    for (int tries = 0; tries < 20 && map.field("raydepth_backend").find("lean") == std::string::npos; ++tries)
        map = window.screenshot();
    EXPECT_THAT(map.field("raydepth_backend"), HasSubstr("lean"));
    expect_contract(reference_for(small_chest), map.shot(), map.depth_mm);
}

TEST_F(Window, TimeFramesReportsADrag) {
    const Finished viewer =
        run(screen().running({program_folder() / "raydepth", "phantom:16x16x16", "--size", "200x229", "--time-frames"}),
            ".");
    ASSERT_EQ(viewer.status, 0) << viewer.err;
    const nlohmann::json times = nlohmann::json::parse(viewer.out);
    EXPECT_EQ(times["picture"], nlohmann::json({200, 200}));
    EXPECT_GT(times["casting_ms"]["median"], 0);
    EXPECT_GT(times["whole_ms"]["median"], times["casting_ms"]["median"]);
}

TEST_F(Window, AnUnattendedRunEndsInsteadOfAsking) {
    const Scratch folder;
    write_file(folder / "bare.raw", std::string(4096, 0));
    for (const std::string option : {"--time-frames", "--screenshot=window.png"}) {
        const Finished viewer =
            run(screen().running({program_folder() / "raydepth", folder / "bare.raw", option}), folder / ".");
        EXPECT_EQ(viewer.status, 1) << option;
        EXPECT_THAT(viewer.err, HasSubstr("--dims")) << option;
    }
}

TEST_F(Window, MouseKeysAndFieldsSteerTheBeam) {
    DrivenWindow& window = start(small_chest, {"--pixel", "1", "--window", "0,300"});
    const SavedMap first = window.screenshot();

    window.drag(centre, centre + glm::ivec2(40, 0), 2);
    window.hold("shift", [&] { window.drag(centre, centre + glm::ivec2(0, 24)); });
    window.click(centre, 4);
    const Shot moved = window.screenshot().shot();
    EXPECT_LT(glm::distance(moved.isocenter_mm, {-40, 0, 24}), 1e-6);
    EXPECT_NEAR(moved.pixel_mm, 1 / 1.12, 1e-6);

    for (int side = 0; side < 6; ++side) {
        window.keys({std::to_string(side + 1)});
        EXPECT_EQ(window.screenshot().shot().angles,
                  angles_of(anatomical(static_cast<Side>(side)), PatientPosition::hfs));
    }

    window.keys({"r"});
    window.drag(centre, centre + glm::ivec2(60, 60), 3);
    EXPECT_EQ(window.screenshot().depth_mm, first.depth_mm);
    EXPECT_THAT(read_file(window.folder / "raydepth-0001.png"), HasSubstr("--window 0,300"));
    EXPECT_THAT(read_file(window.last_picture()), testing::Not(HasSubstr("--window 0,300")));

    window.click_tab(page_button("Beam"));
    window.click(gantry_field);
    window.enter("123.5");
    window.click(stop_box);
    const SavedMap typed = window.screenshot();
    EXPECT_EQ(typed.shot().angles.gantry_deg, 123.5);
    EXPECT_EQ(typed.shot().stop_mm, 0);
    expect_contract(reference_for(small_chest), typed.shot(), typed.depth_mm);
}

TEST_F(Window, AFailedLoadKeepsTheVolumeAndTheNextReplacesIt) {
    DrivenWindow& window = start(small_chest);
    const SavedMap before = window.screenshot();
    write_file(window.folder / "broken.nii", "not a volume");
    window.open_by_dialog("broken.nii");
    window.wait_for("could not be opened");
    window.keys({"Escape"});
    window.wait_for(std::string("^") + small_chest + " - ");
    EXPECT_EQ(window.screenshot().depth_mm, before.depth_mm);

    window.open_by_dialog("phantom:50x60x70");
    window.wait_for("phantom:50x60x70 - ");
    const SavedMap after = window.screenshot();
    expect_contract(reference_for("phantom:50x60x70"), after.shot(), after.depth_mm);
}

TEST_F(Window, AsksWhichSeriesToOpen) {
    const Scratch study;
    Series(phantom("20x20x10"), 1).save(study / "a");
    Series(phantom("30x30x15"), 2).save(study / "b");
    DrivenWindow window(screen(), {study.path(), "--size", "1280x720"});
    window.wait_for("A question");
    window.click(second_series);
    window.wait_for("raydepth-test");
    const SavedMap map = window.screenshot();
    EXPECT_THAT(map.field("raydepth_options"), EndsWith("--series 2"));
    expect_contract(reference_for("phantom:30x30x15"), map.shot(), map.depth_mm);
}

TEST_F(Window, AsksHowARawFileIsLaidOutAndMarksItUncalibratedUntilItsRescaleIsAccepted) {
    const Scratch folder;
    const Volume chest = phantom("50x40x71");
    write_file(folder / "chest.raw", voxel_bytes<std::int16_t>(chest, false, 1024));
    DrivenWindow window(screen(), {folder / "chest.raw", "--spacing", "8,10,5", "--size", "1280x720"});
    window.wait_for("A question");
    // Shift takes up the frame in which the focus moves.
    window.keys({"shift", "5", "0", "Tab", "shift", "4", "0", "Tab", "shift", "7", "1", "Return"});
    window.wait_for("chest.raw - ");
    EXPECT_EQ(window.screenshot().field("raydepth_units"), "uncalibrated");

    window.click(accept_rescale);
    const SavedMap map = window.screenshot();
    EXPECT_EQ(map.field("raydepth_units"), "mm of water");
    Shot shot = map.shot();
    shot.isocenter_mm += chest.grid.origin_mm;
    expect_contract(reference_for("phantom:50x40x71"), shot, map.depth_mm);
}

TEST_F(Window, SwitchesTheCalibrationLive) {
    DrivenWindow& window = start(small_chest, {"--backend", "cpu"});
    window.screenshot();
    window.click_tab(page_button("CT"));
    window.click(calibration_list);
    window.click(calibration_list + glm::ivec2(0, 50));
    window.wait_for("stopping-power");
    const SavedMap map = window.screenshot();
    expect_contract(reference_for(small_chest, "stopping-power"), map.shot(), map.depth_mm);
}

TEST_F(Window, SleepsWhenIdleAndWorksWhenToldTo) {
    DrivenWindow& window = start(small_chest);
    window.screenshot();
    const auto ticks_in_a_second = [&] {
        const long before = window.cpu_ticks();
        std::this_thread::sleep_for(std::chrono::seconds(1));
        return window.cpu_ticks() - before;
    };
    int busy_seconds = 0;
    while (busy_seconds < 20 && ticks_in_a_second() > 0) ++busy_seconds;
    EXPECT_LT(busy_seconds, 20);
    window.keys({"space"});
    ticks_in_a_second();
    EXPECT_GT(ticks_in_a_second(), 0);
}

} // namespace
} // namespace raydepth::test
