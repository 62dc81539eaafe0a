// The radiograph, MIP, volume and surface modes, and the crop box, against what can be worked out another way.

#include "core/attenuation.hpp"
#include "core/crop.hpp"
#include "core/display.hpp"
#include "core/slice_plane.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>

#include <random>

namespace raydepth::test {
namespace {

class Modes : public OnEachBackend {
protected:
    static Engine cropped(Volume volume, const VoxelBox& crop) {
        return {std::make_shared<const Volume>(std::move(volume)),
                Calibration::standard(),
                GetParam().machine,
                {.crop = crop}};
    }
};
RAYDEPTH_ON_EACH_BACKEND(Modes);

/// 100 mm on each side.
Volume block_of(double hu, glm::ivec3 size = {20, 25, 10}) {
    return sampled(centred_grid(size, 100.0 / glm::dvec3(size)), [hu](glm::dvec3) { return hu; });
}

/// It is 0 HU at a radius of 30 mm, and changes by 200 HU a millimetre there.
Volume ball(const Grid& grid = centred_grid({80, 70, 50}, {1, 1.1, 1.6})) {
    return sampled(grid, [&](glm::dvec3 at) {
        return std::clamp(200 * (30 - glm::distance(at, grid.centre_mm())), -1000.0, 1000.0);
    });
}

float centre_of(const Engine& engine, const Look& look) {
    return render_poisoned(engine, {.parallel = true, .size = {1, 1}, .look = look}).front();
}

glm::vec3 colour_of(float pixel, Quantity quantity = Quantity::colour) {
    return shade({&pixel, 1}, {1, 1}, {0, 0}, {.quantity = quantity});
}

std::vector<Look> shaded_looks() {
    return {{.mode = Mode::mip},
            {.mode = Mode::volume},
            {.mode = Mode::volume, .preset = Preset::lung},
            {.mode = Mode::surface},
            {.mode = Mode::surface, .level_hu = -400, .by_depth = true}};
}

TEST(Attenuation, WaterIsWithinHalfAPercentBetweenTheRowsOfTheTable) {
    // In cm2/g, from the tables of Elam, Ravel and Sieber (2002), which follow NIST's XCOM.
    for (const auto& [kev, expected] :
         {std::pair{17.0, 1.2028}, {25.0, 0.5082}, {35.0, 0.3075}, {70.0, 0.1929}, {120.0, 0.1614}, {511.0, 0.0960}})
        EXPECT_NEAR(10 * water_per_mm(kev), expected, 0.005 * expected) << kev;
}

TEST_P(Modes, ARadiographHoldsTheLineIntegralOfWaterAndOfBone) {
    const Engine water = engine_for(block_of(0)), lung = engine_for(block_of(-750), "stopping-power");
    // Cortical bone attenuates 2.554 times as much as water at 70 keV.
    const Engine bone = engine_for(block_of(1554));
    for (const auto& [kev, of_water, of_bone] :
         {std::tuple{60.0, 0.2059, 0.3148}, {30.0, 0.3756, 1.331}, {1000.0, 0.07072, 0.06566}}) {
        const Look look{Mode::drr, kev};
        EXPECT_NEAR(centre_of(water, look), 10 * of_water, 0.005 * of_water) << kev;
        EXPECT_NEAR(centre_of(lung, look), 2.5 * of_water, 0.005 * of_water) << kev;
        EXPECT_NEAR(centre_of(bone, look), 19.2 * of_bone, 0.005 * 19.2 * of_bone) << kev;
    }
    EXPECT_NEAR(centre_of(water, {}), 100, 0.01) << "depth is as it was";
    EXPECT_NEAR(centre_of(engine_for(block_of(2), "none"), {Mode::drr}), 2 * 2.059, 0.002);
}

TEST_P(Modes, ARadiographOfAChestMeetsTheContractInMillimetresOfWater) {
    const auto chest = std::make_shared<const Volume>(phantom("128x128x96"));
    const Engine engine(chest, Calibration::standard(), GetParam().machine),
        reference(chest, attenuation_table(60), {BackendKind::cpu});
    const Shot shot{.angles = {35, 15}, .size = {300, 280}, .pixel_mm = 1.4, .look = {Mode::drr}};
    std::vector<float> pixels = render_poisoned(engine, shot);
    for (float& pixel : pixels) pixel /= static_cast<float>(water_per_mm(60));
    expect_contract(reference, shot, pixels);
}

TEST_P(Modes, AMipAlongAnAxisIsTheGreatestVoxelOfEachColumn) {
    std::mt19937 random(1);
    const Grid grid = centred_grid({37, 41, 23}, {2, 3, 2});
    const Engine engine =
        engine_for(sampled(grid, [&](glm::dvec3) { return random() % 50 == 0 ? 1.0 * (random() % 3000) : -1000.0; }));
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
        const Shot shot{
            .parallel = true, .size = {39, 23}, .pixel_mm = 2, .interpolation = interpolation, .look = {Mode::mip}};
        const std::vector<float> pixels = render_poisoned(engine, shot);
        for (int at = 0; at < std::ssize(pixels); ++at) {
            const int x = at % 39 - 1, z = 22 - at / 39;
            float greatest = -1000;
            for (int y = 0; y < grid.size.y && x >= 0 && x < 37; ++y)
                greatest = std::max(greatest, engine.volume().value_at({x, y, z}));
            ASSERT_NEAR(pixels[at], greatest, 0.5) << at;
        }
    }
}

TEST_P(Modes, AnObliqueMipIsTheGreatestValueOfAFineWalk) {
    const Engine engine = engine_for(phantom("64x64x48"));
    const Shot shot{.angles = {52, 24}, .stop_mm = 40, .size = {24, 20}, .pixel_mm = 12, .look = {Mode::mip}};
    const std::vector<float> pixels = render_poisoned(engine, shot);
    double total = 0;
    for (int at = 0; at < std::ssize(pixels); ++at) {
        const Segment ray = segment_through(shot, shot.offset_mm({at % 24, at / 24}));
        const Grid walk{{8001, 1, 1}, {ray.direction * (ray.end - 0.6) / 8000.0, {0, 1, 0}, {0, 0, 1}}, ray.at(0.6)};
        float greatest = -1000;
        for (const float hu : resampled(engine.volume(), walk)) greatest = std::fmax(greatest, hu);
        // The walk's steps, and the texture units, are each good to a hundredth of these voxels.
        ASSERT_LT(pixels[at], greatest + 15) << at;
        total += greatest - pixels[at];
    }
    EXPECT_LT(total / static_cast<double>(pixels.size()), 6) << "only the bulge within a cell is missed";
}

TEST_P(Modes, OpacityIsThatOfAMillimetreWhateverTheStep) {
    const auto white = [](float opacity) {
        return Look{.mode = Mode::volume, .edited = {{-10, opacity, 0xC0C0C0}, {10, opacity, 0xC0C0C0}}};
    };
    // From a source inside there is no face to light, so all of the way has one shade.
    const auto grey_of = [](const Engine& engine, const Look& look) {
        return colour_of(render_poisoned(engine, {.sad_mm = 40, .stop_mm = 30, .size = {1, 1}, .look = look}).front())
            .g;
    };
    for (const int voxels : {4, 25, 200}) {
        const Engine engine = engine_for(block_of(0, {4, voxels, 4}));
        EXPECT_NEAR(grey_of(engine, white(0.01F)) / grey_of(engine, white(1)), 1 - std::pow(0.99, 70), 0.012) << voxels;
    }
}

TEST_P(Modes, AShellThinnerThanAStepShowsEvenlyWithNoRings) {
    const Engine engine = engine_for(ball());
    const Shot shot{
        .angles = {20, 10},
        .parallel = true,
        .size = {201, 1},
        .pixel_mm = 0.2,
        .look = {.mode = Mode::volume, .edited = {{-20, 0, 0xFFFFFF}, {0, 0.98F, 0xFFFFFF}, {20, 0, 0xFFFFFF}}}};
    const std::vector<float> pixels = render_poisoned(engine, shot);
    const auto grey = [&](std::size_t at) { return 255 * colour_of(pixels[at]).g; };
    for (std::size_t at = 1; at < pixels.size(); ++at) {
        ASSERT_GT(grey(at), 40) << at;
        ASSERT_NEAR(grey(at), grey(at - 1), 5) << at;
    }
}

TEST_P(Modes, PassingOverEmptySpaceChangesNoColour) {
    const Engine engine = engine_for(phantom("96x96x64"));
    Shot shot{.angles = {63, 20},
              .size = {120, 90},
              .pixel_mm = 3.5,
              .look = {.mode = Mode::volume, .edited = transfer_of(Preset::bone)}};
    const std::vector<float> skipping = render_poisoned(engine, shot);
    // A haze too faint to see leaves no brick empty.
    shot.look.edited.front().opacity = 1e-6F;
    const std::vector<float> stepping = render_poisoned(engine, shot);
    double total = 0, lit = 0;
    for (std::size_t at = 0; at < skipping.size(); ++at) {
        ASSERT_LT(glm::compMax(colour_of(stepping[at])), 2 * glm::compMax(colour_of(skipping[at])) + 0.05F) << at;
        total += 255 * glm::compMax(glm::abs(colour_of(skipping[at]) - colour_of(stepping[at])));
        lit += skipping[at] > 0 ? 1 : 0;
    }
    EXPECT_GT(lit, 1000);
    EXPECT_LT(total / lit, 6) << "the haze moves only where the light is taken";
}

TEST_P(Modes, ASurfaceLiesOnTheBallAtItsDepthOnAShearedMirroredGrid) {
    Grid grid{{84, 76, 56}, {{-1, 0, 0}, {0, 1.1, 0.25}, {0, 0, 1.6}}};
    grid.origin_mm = -grid.centre_mm();
    // Every value is water, so a depth is a distance.
    const Engine engine(std::make_shared<const Volume>(ball(grid)), {"water", {{0, 1}, {1, 1}}}, GetParam().machine);
    const Shot shot{.angles = {30, 20},
                    .sad_mm = 200,
                    .size = {41, 37},
                    .pixel_mm = 2,
                    .look = {.mode = Mode::surface, .level_hu = 0, .by_depth = true}};
    const std::vector<float> pixels = engine.render(shot);
    for (int at = 0; at < std::ssize(pixels); ++at) {
        Segment ray = segment_through(shot, shot.offset_mm({at % 41, at / 41}));
        const double length = glm::length(ray.direction),
                     nearest = -glm::dot(ray.start, ray.direction) / length / length;
        const double miss_mm = glm::length(ray.at(nearest));
        if (std::abs(miss_mm - 30) > 0.2) {
            ASSERT_EQ(std::isnan(pixels[at]), miss_mm > 30) << at;
        }
        if (miss_mm > 26) continue;
        ray.end = nearest - std::sqrt(900 - miss_mm * miss_mm) / length;
        ASSERT_NEAR(pixels[at], engine.probe_mm(ray, shot.interpolation), 0.1) << at;
    }
    const auto light_at = [&](int column, int row) { return colour_of(pixels[row * 41 + column], Quantity::light).g; };
    EXPECT_GT(light_at(17, 14), light_at(29, 27) + 0.3F) << "the lamp is above and to the left";
}

TEST_P(Modes, FromInsideASurfaceTheFirstCrossingLeadsOut) {
    const Engine engine(std::make_shared<const Volume>(ball()), {"water", {{0, 1}, {1, 1}}}, GetParam().machine);
    EXPECT_NEAR(
        engine.render({.sad_mm = 10, .size = {1, 1}, .look = {.mode = Mode::surface, .level_hu = 0, .by_depth = true}})
            .front(),
        40, 0.05);
}

TEST_P(Modes, NoBlockOrStackChangesAPixel) {
    const Engine engine = engine_for(phantom("64x64x48"));
    for (const Look& look : shaded_looks()) {
        const std::vector<Shot> shots{{.angles = {40, 10}, .size = {53, 35}, .pixel_mm = 8, .look = look},
                                      {.angles = {200}, .size = {53, 35}, .pixel_mm = 8, .look = look}};
        const auto bits_of = [&](std::span<const Shot> some, Block block) {
            std::vector<float> pixels(some.size() * 53 * 35, -1e9F);
            engine.render(some, {block}, pixels);
            EXPECT_EQ(std::ranges::count(pixels, -1e9F), 0);
            const std::span last = std::as_bytes(std::span(pixels).last(53 * 35));
            return std::vector(last.begin(), last.end());
        };
        const auto expected = bits_of(std::span(shots).last(1), {16, 16});
        for (const Block block : {Block(1, 1), {7, 3}, {1024, 1}, {32, 32}})
            EXPECT_TRUE(bits_of(shots, block) == expected) << look.summary() << size_text(block);
    }
}

TEST_P(Modes, ACropBoxTakesAwayWhatIsOutsideInEveryMode) {
    // Bone, behind which lies denser bone that the box leaves out.
    const Engine engine = cropped(sampled(centred_grid({20, 50, 20}, {5, 2, 5}),
                                          [](glm::dvec3 at) { return at.y > 10 || at.x > 20 ? 2000 : 1554; }),
                                  {{0, 5, 0}, {14, 20, 20}});
    EXPECT_NEAR(centre_of(engine, {}), 40 * Calibration::standard().density(1554), 0.01);
    EXPECT_NEAR(engine.probe_mm({.parallel = true, .size = {1, 1}}, {0, 0}), 40 * Calibration::standard().density(1554),
                1e-6);
    EXPECT_NEAR(centre_of(engine, {Mode::drr}), 4 * 1.92 * 0.3148, 0.01);
    EXPECT_NEAR(centre_of(engine, {Mode::mip}), 1554, 0.1);
    EXPECT_TRUE(std::isnan(
        engine.render({.parallel = true, .size = {1, 1}, .look = {.mode = Mode::surface, .level_hu = 1800}}).front()));
    const Shot across{.parallel = true, .size = {2, 1}, .pixel_mm = 60, .look = {Mode::volume}};
    EXPECT_THAT(render_poisoned(engine, across), testing::ElementsAre(testing::Gt(0), 0));
    const Shot oblique{.angles = {50, 20}, .size = {150, 150}};
    expect_contract(engine, oblique, render_poisoned(engine, oblique));
    expect_volume_contract(engine, oblique, depth_volume_poisoned(engine, oblique), 1000);
}

TEST_P(Modes, AnyGridAndBeamGiveAWholePictureThatTheCpuAgreesWith) {
    std::mt19937 random(6);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    for (int round = 0; round < 24; ++round) {
        const glm::ivec3 size(1 + random() % 40, 1 + random() % 40, round % 4 == 0 ? 1 : 1 + random() % 40);
        const double scale = std::pow(10, between(-1, 1));
        const Grid grid = centred_grid(size, scale * glm::dvec3(1, between(0.5, 2), between(0.5, 5)));
        const auto volume = std::make_shared<const Volume>(sampled(grid, [&](glm::dvec3 at) {
            return 900 * std::sin(at.x / scale / 5) * std::cos(at.y / scale / 7 + at.z / scale / 9) + 0.25;
        }));
        const Engine engine(volume, Calibration::standard(), GetParam().machine),
            cpu(volume, Calibration::standard(), {BackendKind::cpu});
        Shot shot{.angles = {round % 3 == 0 ? 90 : between(0, 360), round % 3 == 0 ? 0 : between(-90, 90)},
                  .sad_mm = std::pow(10, between(0, 3.5)),
                  .parallel = round % 2 == 0,
                  .size = {19, 14},
                  .pixel_mm = 3.1 * scale};
        for (const Look& look : shaded_looks()) {
            shot.look = look;
            const std::vector<float> own = engine.render(shot), cpus = cpu.render(shot);
            const Display display{.window_ends =
                                      look.mode == Mode::mip ? glm::vec2(-900, 900) : glm::vec2(0, 100 * scale),
                                  .quantity = look.quantity()};
            double total = 0;
            for (int at = 0; at < 19 * 14; ++at) {
                ASSERT_TRUE(look.mode == Mode::surface ? !(own[at] < 0) : own[at] > -901) << shot.as_options();
                total += 255 * glm::compMax(glm::abs(shade(own, shot.size, {at % 19, at / 19}, display) -
                                                     shade(cpus, shot.size, {at % 19, at / 19}, display)));
            }
            EXPECT_LT(total / (19 * 14), 2) << round << shot.as_options();
        }
    }
}

TEST(CropBox, KeepsTheVoxelsWhoseCentresItHoldsHoweverTheAxesLie) {
    const Grid grid{{10, 20, 30}, {{0, 0, 2}, {-1, 0, 0}, {0, 3, 0}}, {5, 0, 0}};
    EXPECT_EQ((Crop{{-3, -HUGE_VAL, 4}, {2.5, 9, HUGE_VAL}}.voxels_of(grid)), (VoxelBox{{2, 3, 0}, {8, 6, 4}}));
    EXPECT_EQ(Crop{}.voxels_of(grid), grid.box());
    EXPECT_EQ(widest_crop(grid).text(), "-14:5,0:87,0:18");
    EXPECT_THROW((Crop{{6, 0, 0}, {9, 9, 9}}.voxels_of(grid)), Error);
}

} // namespace
} // namespace raydepth::test
