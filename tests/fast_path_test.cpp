// Images large enough for the sweep and the condensed layers, stacks of views, and engines that are rebuilt.

#include "core/lattice.hpp"
#include "io/calibration_file.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <set>

namespace raydepth::test {
namespace {

class FastPath : public OnEachBackend {};
RAYDEPTH_ON_EACH_BACKEND(FastPath);

/// Cones and parallel rays, across diagonals, cut by a stop plane, from inside, and zoomed in.
std::vector<Shot> sweepable_shots() {
    std::vector<Shot> shots{{.angles = {0}},
                            {.angles = {45}, .parallel = true},
                            {.angles = {222, 35, 10}},
                            {.angles = {90, 80}},
                            {.angles = {130, 300, 70}, .stop_mm = 11},
                            {.angles = {70, 20}, .sad_mm = 90, .parallel = true},
                            {.angles = {100, 40}, .sad_mm = 115, .stop_mm = 60},
                            {.angles = {310, 10}, .pixel_mm = 0.2}};
    for (Shot& shot : shots) shot.size = {330, 310};
    return shots;
}

TEST_P(FastPath, LargeImagesMeetTheContractWithAnyBlock) {
    for (const char* size : {"240x240x200", "200x200x60", "50x50x50"}) {
        const Engine engine = engine_for(phantom(size));
        for (const Shot& shot : sweepable_shots()) {
            ASSERT_FALSE(plan_lattices(engine.rays_of(shot), false).empty()) << shot.as_options();
            const std::vector<float> depth_mm = render_poisoned(engine, shot);
            expect_contract(engine, shot, depth_mm);
            ASSERT_EQ(render_poisoned(engine, shot, {3, 7}), depth_mm) << shot.as_options();
            // The same field, with too few pixels to be worth sweeping.
            Shot sparse = shot;
            sparse.size /= 6;
            sparse.pixel_mm *= 6;
            expect_contract(engine, sparse, render_poisoned(engine, sparse));
        }
    }
}

TEST_P(FastPath, RaysThatEndOnASurfaceAreRight) {
    // Water beyond x = 0. The source is on that surface, and so is the stop plane's middle column.
    const Engine half = engine_for(
        sampled(centred_grid({60, 60, 60}, {3, 3, 3}), [](glm::dvec3 at) { return at.x > 0 ? 1 : 0; }), "none");
    for (const int side : {30, 300}) {
        const Shot from_it{.angles = {320},
                           .isocenter_mm = {32.14, 38.3, 0},
                           .sad_mm = 50,
                           .size = {side, side},
                           .pixel_mm = 20.0 / side};
        const Shot onto_it{.angles = {320}, .stop_mm = 0, .size = {side, side}, .pixel_mm = 2.0 / side};
        for (const Shot& shot : {from_it, onto_it}) {
            const glm::ivec2 middle(side / 2);
            EXPECT_NEAR(render_poisoned(half, shot)[middle.y * side + middle.x], half.probe_mm(shot, middle), 0.12)
                << shot.as_options();
        }
    }
}

TEST_P(FastPath, ALargeNearestImageFromTheSideIsExact) {
    const Engine engine = engine_for(
        sampled(centred_grid({37, 26, 19}, {3, 4, 5}), [](glm::dvec3 at) { return 9 * at.x + 5 * at.y - 3 * at.z; }));
    for (const double gantry : {62, 250}) {
        const Shot shot{
            .angles = {gantry, 17}, .size = {510, 510}, .pixel_mm = 0.33, .interpolation = Interpolation::nearest};
        expect_contract(engine, shot, render_poisoned(engine, shot));
    }
}

TEST_P(FastPath, ADraftIsNearlyThePicture) {
    const Engine engine = engine_for(phantom("200x200x150"));
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
        const Shot shot{.angles = {33, 12}, .size = {300, 300}, .pixel_mm = 1.5, .interpolation = interpolation};
        std::vector<float> draft(shot.pixel_count(), NAN);
        engine.render(shot, {.block = {8, 8}, .draft = true}, draft);
        bench::Errors errors;
        errors.add(bench::exact_pixels(engine, shot, 2000), draft);
        EXPECT_LT(errors.mean_mm(), 1);
    }
}

TEST_P(FastPath, AStackHoldsTheSameMapsAsItsViewsAlone) {
    const Engine engine = engine_for(phantom("40x40x30"));
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
        // More than one launch takes, and an odd number in the last.
        std::vector<Shot> shots(37, {.size = {37, 21}, .pixel_mm = 9, .interpolation = interpolation});
        for (int view = 0; view < 37; ++view) shots[view].angles = {41.0 * view, 7.0 * view};
        std::vector<float> stack(shots.size() * 37 * 21, NAN), singles;
        engine.render(shots, {{8, 4}}, stack);
        for (const Shot& shot : shots) std::ranges::copy(render_poisoned(engine, shot), std::back_inserter(singles));
        EXPECT_EQ(stack, singles);

        shots.back().size = {21, 37};
        EXPECT_THROW(engine.render(shots, {{8, 4}}, stack), UsageError);
    }
}

TEST_P(FastPath, ARebuiltEngineEqualsAFreshOneAndOutlivesTheFirst) {
    const Shot shot{.angles = {20, 30}, .size = {40, 40}, .pixel_mm = 8};
    const auto fractions = [] {
        return sampled(centred_grid({20, 20, 20}, {9, 9, 9}), [](glm::dvec3 at) { return 3.3 * at.x; });
    };
    const auto whole_numbers = [] { return phantom("40x40x30"); };
    for (const auto& volume : {std::function<Volume()>(fractions), std::function<Volume()>(whole_numbers)}) {
        const Engine rebuilt = engine_for(volume()).rebuilt(io::read_calibration("stopping-power"), GetParam().machine);
        EXPECT_EQ(render_poisoned(rebuilt, shot), render_poisoned(engine_for(volume(), "stopping-power"), shot));
        EXPECT_NE(render_poisoned(rebuilt, shot), render_poisoned(engine_for(volume()), shot));
    }
}

TEST_P(FastPath, TheBlockMapGivesEveryPixelOfThePatientATimedBlock) {
    const Engine engine = engine_for(phantom("64x64x64"));
    for (const int side : {50, 300}) {
        const Shot shot{.angles = {44}, .size = {side, side}, .pixel_mm = 150.0 / side};
        const BlockMap map = engine.map_blocks(shot, {8, 4});
        ASSERT_EQ(map.block_of_pixel.size(), shot.pixel_count());
        const std::set<int> blocks(map.block_of_pixel.begin(), map.block_of_pixel.end());
        if (engine.lattices(shot).empty()) {
            EXPECT_EQ(std::ssize(blocks), ((side + 7) / 8) * ((side + 3) / 4));
        }
        for (const int block : blocks) ASSERT_GT(map.microseconds.at(block), 0) << block;
    }
}

} // namespace
} // namespace raydepth::test
