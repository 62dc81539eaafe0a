// The slices, the probe, and the plan, comparison and angle panels, in the real window.

#include "core/display.hpp"
#include "core/slice_plane.hpp"
#include "engine/study.hpp"
#include "io/text.hpp"
#include "tests/support/rt_writer.hpp"
#include "tests/support/volumes.hpp"
#include "tests/support/window_fixture.hpp"

#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>

namespace raydepth::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Each slice is 250 pixels wide and 216 or 217 high, and the block's scan is 120 mm across and 80 mm long.
constexpr glm::ivec2 beam_centre(350, 366), axial_centre(825, 149), coronal_centre(825, 366), sagittal_centre(825, 582);
constexpr glm::ivec2 beam_list = first_row, target_list(1170, 153), rays_end_list(1170, 181), body_list(1170, 213),
                     override_list(1170, 241);
constexpr glm::ivec2 first_density(1023, 269), compare_button(1115, 175), shift_y(1166, 203), save_volume(1115, 397);
constexpr glm::ivec2 export_probe(76, 429), export_angles(250, 429), voxel_tab(1203, 289), double_voxel_z(1235, 393),
    export_voxels(1192, 481);

/// A line of the list that drops from `list`.
glm::ivec2 line_of(glm::ivec2 list, int line) {
    return list + glm::ivec2(0, 31 + 20 * line);
}

class WindowStudy : public WindowTest {
protected:
    WindowStudy() { save_planned_block(ct, true); }

    DrivenWindow& start(const Words& options = {}) { return open_window(ct, options); }
    static void pick(DrivenWindow& window, glm::ivec2 list, int line) {
        window.click(list);
        window.click(line_of(list, line));
    }
    static float middle_of(const SavedMap& map) {
        const glm::ivec2 size = map.shot().size;
        return map.depth_mm.at(size.y / 2 * size.x + size.x / 2);
    }

    Scratch files;
    std::string ct = files / "block";
};

TEST_F(WindowStudy, SlicesShowTheCtUnderTheDepthOfEachPixelAsRadiologistsSeeIt) {
    const Engine engine(std::make_shared<const Volume>(phantom("64x64x48")), Calibration::standard(),
                        {BackendKind::cpu});
    const Shot shot{.angles = {60, 10}, .isocenter_mm = {20, -10, 30}};
    const Display display{.window_ends = glm::vec2(0, 300), .contour_mm = 10000};
    // The patient's left is on the right and the front at the top; from the side, the front is on the left.
    for (const auto& [name, right, down] :
         {std::tuple{"axial", 0, glm::dvec3(0, 1, 0)}, {"coronal", 0, {0, 0, -1}}, {"sagittal", 1, {0, 0, -1}}}) {
        io::Picture window =
            whole_window({"phantom:64x64x48", "--gantry", "60", "--couch", "10", "--isocenter", "20,-10,30", "--window",
                          "0,300", "--contours", "10000", "--no-annotations", "--maximise", name});
        const glm::dvec3 across = glm::dmat3(1)[right], normal = glm::abs(glm::cross(across, down));
        const Bounds bounds(engine.volume().grid);
        const glm::dvec3 extent_mm = bounds.high_mm - bounds.low_mm;
        const double pixel_mm = std::max(glm::dot(extent_mm, across) / picture_size.x,
                                         glm::dot(extent_mm, glm::abs(down)) / picture_size.y);
        int different = 0;
        for (int sample = 0; sample < 400; ++sample) {
            const glm::ivec2 pixel(230 + sample % 20 * 25, 80 + sample / 20 * 25);
            const glm::dvec3 point =
                shot.isocenter_mm * normal + pixel_mm * ((pixel.x - 474.5) * across + (pixel.y - 324.5) * down);
            const float hu = resampled(engine.volume(), {.origin_mm = point}).front();
            const auto depth_mm = static_cast<float>(engine.probe_mm(segment_to(shot, point), shot.interpolation));
            const glm::vec3 expected =
                glm::mix(glm::vec3(glm::clamp((hu + 160) / 400, 0.0F, 1.0F)), display.colour_of(depth_mm), 0.5F);
            different += static_cast<int>(
                glm::compMax(glm::abs(255.0F * expected - glm::vec3(window.at(pixel.x, picture_corner.y + pixel.y)))) >
                2);
        }
        EXPECT_EQ(different, 0) << name;
    }
}

TEST_F(WindowStudy, TheCrosshairIsLinkedAndTheIsocenterCanBeDragged) {
    DrivenWindow& window = start();
    constexpr double pixel_mm = 120.0 / 250, axial_pixel_mm = 120.0 / 217;
    window.drag(coronal_centre, coronal_centre + glm::ivec2(40, -20));
    EXPECT_LT(glm::distance(window.screenshot().shot().isocenter_mm, pixel_mm * glm::dvec3(40, 0, 20)), 1e-6);

    window.click(axial_centre + glm::ivec2(-50, 30));
    window.click(axial_centre, 4);
    window.click(sagittal_centre, 5);
    window.keys({"i"});
    const glm::dvec3 moved_mm = window.screenshot().shot().isocenter_mm;
    EXPECT_LT(glm::distance(moved_mm, axial_pixel_mm * glm::dvec3(-50, 30, 0) - glm::dvec3(2.5, 0, 2.5)), pixel_mm);

    window.hover(beam_centre);
    window.keys({"m", "shift"});
    EXPECT_EQ(window.screenshot().shot().size, picture_size);
}

TEST_F(WindowStudy, AClickProbesItsRay) {
    DrivenWindow& window = start({"--pixel", "0.5", "--parallel"});
    window.click(beam_centre + glm::ivec2(20, -10));
    EXPECT_EQ(window.screenshot().shot().angles, Angles{}) << "a click turns nothing";
    window.click(export_probe);
    const std::string csv = read_file(window.saved(".csv"));
    EXPECT_THAT(csv, StartsWith("distance_mm,x_mm,y_mm,z_mm,hu,density,depth_mm,warning,made_with\n"));
    EXPECT_THAT(csv, HasSubstr("\n1010.000,10.250,10.000,4.750,0,1.0000,50.020,,\n"));
}

TEST_F(WindowStudy, ThePlanPanelPicksDensitiesATargetAndABeam) {
    DrivenWindow& window = start({"--parallel"});
    window.click_tab(page_button("Plan"));
    pick(window, override_list, 2);
    window.screenshot();
    window.click(first_density);
    window.keys({"ctrl+a"});
    window.enter("2");
    pick(window, body_list, 1);
    const SavedMap changed = window.screenshot();
    EXPECT_THAT(changed.field("raydepth_options"), HasSubstr("--body Body --override 'Target=2'"));
    EXPECT_NEAR(middle_of(changed), 100, 0.02);

    pick(window, target_list, 2);
    window.screenshot();
    pick(window, rays_end_list, 2);
    // The density falls from 2 to 1 over the last voxel, half of which lies inside.
    EXPECT_NEAR(middle_of(window.screenshot()), 70 - 2.5 / 8, 0.02);
    io::Picture picture = read_png(window.last_picture());
    EXPECT_GT(std::ranges::count_if(picture.pixels, [](glm::u8vec3 pixel) { return pixel.g > 200 && pixel.r < 60; }),
              50)
        << "the target is outlined";

    pick(window, beam_list, 1);
    window.wait_for("stopping-power");
    const Shot shot = window.screenshot().shot();
    EXPECT_EQ(shot.without_image(), (Shot{{90, 0, 15}, PatientPosition::hfs, {5, 0, -2}, 2200}.without_image()));
}

TEST_F(WindowStudy, ACellOfTheAngleMapTurnsTheBeam) {
    DrivenWindow& window = start({"--structure", "Target", "--parallel"});
    window.keys({"a"});
    window.screenshot();
    window.wait_for("^block - ");
    window.click(export_angles);
    EXPECT_THAT(read_file(window.saved(".csv")),
                HasSubstr("\n90,90,,,,,the patient goes on past the scan's inferior edge"));
    window.click({264, 538});
    EXPECT_EQ(window.screenshot().shot().angles, (Angles{90, 20, 0}));
}

TEST_F(WindowStudy, TheArcSliderTurnsTheBeam) {
    DrivenWindow& window = start({"--beam", "arc"});
    const double first_deg = window.screenshot().shot().angles.gantry_deg;
    window.click(first_row + glm::ivec2(90, 28));
    Progress progress;
    const Study study = Study::open({.input = {ct}, .beam = "arc"}, {BackendKind::cpu}, progress);
    const std::vector<Shot> arc = study.shots({});
    EXPECT_EQ(first_deg, arc.front().angles.gantry_deg);
    EXPECT_EQ(window.screenshot().shot().angles, arc.back().angles);
}

TEST_F(WindowStudy, TheComparePanelShiftsThePatientOrAsksForAShift) {
    save_ct(water_block(45), files / "later", "9.9");
    DrivenWindow& window = start({"--stop", "0", "--parallel"});
    window.click_tab(page_button("Compare"));
    window.click(shift_y);
    window.enter("-3");
    EXPECT_NEAR(middle_of(window.screenshot()), 3, 0.02);

    window.click(compare_button);
    window.wait_for("^Open - ");
    window.enter(std::filesystem::directory_iterator(files / "later")->path());
    window.wait_for("A question");
    window.click({450, 414});
    window.wait_for("^block - ");
    const SavedMap map = window.screenshot();
    EXPECT_THAT(map.field("raydepth_options"), HasSubstr("--compare OTHER_CT --shift 0,0,0"));
    EXPECT_NEAR(middle_of(map), 5, 0.02);
}

TEST_F(WindowStudy, TheThreeSidedBlockIsTimedAndSavesTheDepthVolume) {
    DrivenWindow& window = start({"--interpolation", "nearest", "--block", "4x4x2", "--gantry", "33"});
    // On a GPU, its two switches come above the tabs.
    const glm::ivec2 down(0, find_hardware().gpus.empty() ? 0 : 28);
    window.click_tab(voxel_tab + down);
    window.click(double_voxel_z + down);
    window.click(export_voxels + down - glm::ivec2(154, 0));
    window.wait_for("Timing blocks");
    window.wait_for("^block - ");
    window.click(export_voxels + down);
    EXPECT_THAT(read_file(window.saved(".csv")), HasSubstr("\n8,2,16,"));

    window.click_tab(page_button("Slices"));
    window.click(save_volume);
    const std::filesystem::path saved = window.saved(".nrrd");
    EXPECT_THAT(read_file(saved).substr(0, 1000), HasSubstr("block 4x4x4"));
    const Engine engine(std::make_shared<const Volume>(water_block()), Calibration::standard(), {BackendKind::cpu});
    expect_volume_contract(engine, {.angles = {33}, .interpolation = Interpolation::nearest}, voxels_of(open(saved)),
                           1000);
}

} // namespace
} // namespace raydepth::test
