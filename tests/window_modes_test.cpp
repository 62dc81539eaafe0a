// The modes, the crop box, exports and preferences, in the real window.

#include "tests/support/rt_writer.hpp"
#include "tests/support/volumes.hpp"
#include "tests/support/window_fixture.hpp"

#include <glm/common.hpp>
#include <glm/gtx/component_wise.hpp>
#include <nlohmann/json.hpp>

namespace raydepth::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* small_chest = "phantom:64x64x48";
constexpr glm::ivec2 radiograph_button(197, 20), mip_button(265, 20), volume_button(323, 20), surface_button(391, 20),
    copy_button(1142, 20);
constexpr glm::ivec2 skin_button(1115, 153), by_depth_box(1078, 181), save_mesh(1115, 209), back_slider(1256, 259),
    keep_everything(1115, 343);
constexpr glm::ivec2 transfer_start(1170, 323), empty_plot(1050, 170), twice_button(684, 362);

class WindowModes : public WindowTest {
protected:
    DrivenWindow& start(const Words& options = {}) {
        return open_window(small_chest, joined({"--maximise", "beam"}, options));
    }
    static std::string options_of(DrivenWindow& window) { return window.screenshot().field("raydepth_options"); }
    static std::string picture_options(DrivenWindow& window) {
        const std::string bytes = read_file(window.picture());
        const std::size_t first = bytes.find("--mode");
        return bytes.substr(first, bytes.find(" --calibration") - first);
    }
};

TEST_F(WindowModes, EachModeShowsTheSamePictureAsRender) {
    for (const Words& mode : std::vector<Words>{{"--window", "0,300", "--contours", "50"},
                                                {"--mode", "drr"},
                                                {"--mode", "mip", "--crop", ":,:40,:"},
                                                {"--mode", "volume", "--preset", "vessels"},
                                                {"--mode", "surface"},
                                                {"--mode", "surface", "--by-depth", "--colours", "cividis"}}) {
        const Scratch folder;
        const Words options = joined({small_chest, "--gantry", "40", "--pixel", "0.7", "--no-annotations"}, mode);
        ASSERT_EQ(run_raydepth(joined({"render", "--size", size_text(picture_size), "-o", "map.png"}, options), folder)
                      .status,
                  0);
        io::Picture window = whole_window(joined(options, {"--maximise", "beam"})), map = read_png(folder / "map.png");
        ASSERT_EQ(window.size, glm::ivec2(1280, 720));
        int different = 0, lit = 0;
        for (int y = 0; y < picture_size.y; ++y) {
            for (int x = 0; x < picture_size.x; ++x) {
                const glm::ivec3 gap =
                    glm::ivec3(window.at(picture_corner.x + x, picture_corner.y + y)) - glm::ivec3(map.at(x, y));
                different += static_cast<int>(glm::compMax(glm::abs(gap)) > 1);
                lit += static_cast<int>(glm::compMax(map.at(x, y)) > 60);
            }
        }
        EXPECT_EQ(different, 0) << mode.at(1);
        EXPECT_GT(lit, 10'000) << mode.at(1);
    }
}

TEST_F(WindowModes, TheToolbarAndThePictureChooseAModeAndItsSettings) {
    DrivenWindow& window = start({"--block", "4x2"});
    window.click(radiograph_button);
    window.hold("ctrl", [&] { window.click(first_row); });
    window.enter("120");
    const SavedMap radiograph = window.screenshot();
    EXPECT_THAT(radiograph.field("raydepth_options"), HasSubstr("--mode drr --energy 120 "));
    EXPECT_THAT(radiograph.field("raydepth_backend"), HasSubstr("block 4x2"));
    window.click(mip_button);
    EXPECT_EQ(window.screenshot().field("raydepth_units"), "HU");

    window.click(surface_button);
    window.click(skin_button);
    window.drag(picture_centre, picture_centre + glm::ivec2(0, 52), 3);
    window.click(by_depth_box);
    EXPECT_THAT(options_of(window), HasSubstr("--level -320 --by-depth"));
    window.keys({"ctrl+1"});
    EXPECT_THAT(options_of(window), Not(HasSubstr("--mode")));
}

TEST_F(WindowModes, TheTransferFunctionIsEditedOnItsPlot) {
    DrivenWindow& window = start();
    window.click(volume_button);
    EXPECT_THAT(picture_options(window), HasSubstr("--preset bone"));
    window.click(transfer_start);
    window.enter("200");
    EXPECT_THAT(picture_options(window), HasSubstr("--transfer 200:0:b0623c,300:0.3:"));
    window.double_click(empty_plot);
    EXPECT_THAT(picture_options(window), testing::ContainsRegex("--transfer -[0-9]+:0\\.[0-9]+:b0623c,200:0:"));
    window.drag_widget(empty_plot, empty_plot - glm::ivec2(0, 60));
    EXPECT_THAT(picture_options(window), testing::ContainsRegex("--transfer -[0-9]+:1:b0623c,200:0:"));
    window.hover({empty_plot.x, 149});
    window.click({empty_plot.x, 149}, 3);
    EXPECT_THAT(picture_options(window), HasSubstr("--transfer 200:0:"));
}

TEST_F(WindowModes, TheCropBoxIsDraggedAndCountsForTheMesh) {
    DrivenWindow& window = start({"--mode", "surface", "--by-depth"});
    window.click_tab(page_button("Crop"));
    window.drag_widget(back_slider, back_slider - glm::ivec2(80, 0));
    EXPECT_THAT(options_of(window), testing::ContainsRegex("--crop :,:[0-9]+,:"));
    window.click_tab(page_button("Picture"));
    window.click(save_mesh);
    EXPECT_THAT(read_file(window.saved(".stl")).substr(0, 80), HasSubstr("--level 300 --crop :,:"));
    window.click_tab(page_button("Crop"));
    window.click(keep_everything);
    EXPECT_THAT(options_of(window), Not(HasSubstr("--crop")));
}

TEST_F(WindowModes, AnExportHasItsOwnSizeAndEnterReplacesNoFile) {
    DrivenWindow& window = start({"--mode", "mip", "--pixel", "0.5"});
    write_file(window.folder / "taken.mha", "mine");
    window.keys({"e"});
    window.wait_for("^Export - ");
    window.click(twice_button);
    window.click(twice_button - glm::ivec2(0, 56));
    window.keys({"ctrl+a"});
    window.enter("taken.mha");
    window.click(twice_button - glm::ivec2(0, 66));
    window.keys({"ctrl+a"});
    window.enter("raydepth-0001.mha");
    const Shot shot = SavedMap(window.saved(".mha")).shot();
    EXPECT_EQ(shot.size, 2 * picture_size);
    EXPECT_EQ(shot.pixel_mm, 0.25);
    EXPECT_EQ(read_file(window.folder / "taken.mha"), "mine");
}

TEST_F(WindowModes, TheCopiedCommandSavesTheSamePictureFromAnyFolder) {
    RAYDEPTH_NEED("clipboard", run({"sh", "-c", "command -v xclip"}).status == 0, "xclip");
    const Scratch files, elsewhere;
    const std::filesystem::path ct = files / "O'Neil $(touch leak) {} %s" / "ct";
    std::filesystem::create_directory(ct.parent_path());
    save_planned_block(ct);
    DrivenWindow& window = open_window(ct, {"--mode", "drr", "--override", "Target=2", "--crop", ":,:30,:"});
    window.drag({300, 300}, {340, 320});
    window.screenshot();
    window.click(copy_button);
    window.screenshot();
    const std::string command = run(screen().running({"xclip", "-out", "-selection", "clipboard"})).out;
    ASSERT_EQ(run({"env", "PATH=" + program_folder().string(), "/bin/sh", "-c", command}, elsewhere.path()).status, 0)
        << command;
    EXPECT_THAT(elsewhere.list(), testing::ElementsAre("picture.png"));
    const io::Picture again = read_png(elsewhere / "picture.png"), saved = read_png(window.last_picture());
    EXPECT_TRUE(std::ranges::equal(again.pixels, saved.pixels, [](glm::ivec3 one, glm::ivec3 other) {
        return glm::compMax(glm::abs(one - other)) <= 1;
    })) << command;
}

TEST_F(WindowModes, AFailedSaveIsShownInTheWindow) {
    DrivenWindow& window = start({"--mode", "surface", "--level", "9000"});
    window.click(save_mesh);
    window.wait_for("^A problem");
    window.keys({"Escape", "F1"});
    window.wait_for("^Help");
    EXPECT_THAT(window.folder.list(), testing::IsEmpty());
}

TEST_F(WindowModes, PreferencesAreKeptInTheConfigFolderAndOnesThatAreNotUnderstoodAreLeftAlone) {
    const std::filesystem::path file = screen().config / "raydepth/preferences.json";
    std::filesystem::create_directory(file.parent_path());
    // Format 1, which every later release must read.
    write_file(
        file,
        R"({"version": 1, "zoom": 1.0, "page": "Beam", "export_size": [300, 200], "window_size": [1280, 720], "depth_colours": "grey"})");
    {
        DrivenWindow window(screen(), {small_chest, "--maximise", "beam"});
        window.wait_for("phantom");
        window.click(first_row + glm::ivec2(0, 28));
        window.enter("77");
        EXPECT_THAT(options_of(window), HasSubstr("--gantry 77 "));
        EXPECT_THAT(read_file(window.last_picture()), HasSubstr("--colours grey"));
        window.click_tab(page_button("Crop"));
        window.keys({"ctrl+equal"});
        EXPECT_EQ(window.quit().status, 0);
        EXPECT_THAT(window.folder.list(), testing::Each(testing::StartsWith("raydepth-0001.")));
    }
    EXPECT_EQ(
        nlohmann::json::parse(read_file(file)),
        nlohmann::json::parse(
            R"({"version": 1, "zoom": 1.125, "page": "Crop", "export_size": [300, 200], "window_size": [1280, 720], "depth_colours": "grey"})"));

    write_file(file, R"({"version": 2})");
    DrivenWindow window(screen(), {small_chest});
    window.wait_for("^A problem");
    EXPECT_EQ(window.quit().status, 0);
    EXPECT_EQ(read_file(file), R"({"version": 2})");
}

} // namespace
} // namespace raydepth::test
