// Volumes whose depths are known from geometry alone.

#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace raydepth::test {
namespace {

using testing::Each;
using testing::FloatNear;

class Analytic : public OnEachBackend {
protected:
    /// 80 mm wide, 100 from front to back and 120 long.
    static Engine water_box() {
        return engine_for(sampled(centred_grid({64, 100, 48}, {1.25, 1, 2.5}), [](glm::dvec3) { return 0; }));
    }

    /// Checks the ray through the isocenter with both interpolations, and the reference too.
    static void expect_central_depth(const Engine& engine, Shot shot, double depth_mm, double tolerance_mm = 0.002) {
        shot.size = {1, 1};
        for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
            shot.interpolation = interpolation;
            EXPECT_NEAR(render_poisoned(engine, shot)[0], depth_mm, tolerance_mm) << shot.as_options();
            EXPECT_NEAR(engine.probe_mm(shot, {0, 0}), depth_mm, 1e-4) << shot.as_options();
        }
    }
};
RAYDEPTH_ON_EACH_BACKEND(Analytic);

TEST_P(Analytic, WaterBoxReadsItsThicknessAlongEachAxis) {
    const Engine box = water_box();
    for (const auto& [angles, thickness_mm] :
         {std::pair{Angles{0}, 100}, {{180}, 100}, {{90}, 80}, {{270}, 80}, {{90, 90}, 120}, {{90, 270}, 120}}) {
        expect_central_depth(box, {.angles = angles}, thickness_mm);
        EXPECT_THAT(render_poisoned(box, {.angles = angles, .parallel = true, .size = {33, 21}, .pixel_mm = 1.7}),
                    Each(FloatNear(thickness_mm, 0.002)));
    }
}

TEST_P(Analytic, ConeRaysLengthenTowardsTheEdge) {
    const Shot shot{.sad_mm = 300, .size = {41, 31}, .pixel_mm = 1.5};
    const std::vector<float> depth_mm = render_poisoned(water_box(), shot);
    for (int row = 0; row < 31; ++row) {
        for (int column = 0; column < 41; ++column) {
            ASSERT_NEAR(depth_mm[row * 41 + column], 100 * std::hypot(300, 1.5 * (column - 20), 1.5 * (row - 15)) / 300,
                        0.002);
        }
    }
}

TEST_P(Analytic, RaysThatMissReadExactlyZero) {
    const Engine box = water_box();
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
        for (Shot shot : {Shot{.isocenter_mm = {200, 0, 0}, .parallel = true},
                          Shot{.angles = {33, 21}, .isocenter_mm = {0, 0, 900}}, Shot{.isocenter_mm = {0, 1200, 0}},
                          Shot{.stop_mm = -60}, Shot{.sad_mm = 10, .stop_mm = -10}}) {
            shot.size = {19, 7};
            shot.interpolation = interpolation;
            EXPECT_THAT(render_poisoned(box, shot), Each(0)) << shot.as_options();
        }
    }
}

TEST_P(Analytic, NothingBehindASourceInsideCounts) {
    const Engine box = water_box();
    expect_central_depth(box, {.sad_mm = 17.3}, 67.3);
    expect_central_depth(box, {.angles = {90, 90}, .sad_mm = 1.7}, 61.7);
}

TEST_P(Analytic, StopPlaneEndsTheRays) {
    const Engine box = water_box();
    for (const double stop_mm : {-31.4, 0.0, 0.25, 42.0}) {
        expect_central_depth(box, {.stop_mm = stop_mm}, 50 + stop_mm);
        expect_central_depth(box, {.angles = {270, 90}, .stop_mm = stop_mm}, 60 + stop_mm);
    }
    expect_central_depth(box, {.angles = {37, 52}, .sad_mm = 11, .stop_mm = 9.5}, 20.5);
    expect_central_depth(box, {.angles = {37, 52}, .sad_mm = 11, .stop_mm = -10.75}, 0.25);
}

TEST_P(Analytic, DensityIsCalibratedBeforeItIsInterpolated) {
    // Layers of air and of 350 HU. Blending HU first would give a density of 0.755, not their mean of 0.6.
    const auto layers = [](glm::dvec3 at) { return static_cast<int>(at.x + 99.5) % 2 == 0 ? -1000 : 350; };
    const Engine engine = engine_for(sampled(centred_grid({20, 50, 20}, {1, 1, 1}), layers));
    EXPECT_NEAR(render_poisoned(engine, {.size = {1, 1}})[0], 50 * (0.001 + 1.199) / 2, 0.002);
}

TEST_P(Analytic, AirAddsUp) {
    const Engine air =
        engine_for(sampled(centred_grid({48, 200, 48}, {2, 2, 2}), [](glm::dvec3) { return 0.03; }), "none");
    expect_central_depth(air, {}, 12);
}

TEST_P(Analytic, FoamKeepsItsEdge) {
    // It is as light as noisy air, and rays run along its surface for 400 mm.
    const auto foam = [](glm::dvec3 at) { return at.x > 2 ? 0.04 : 0.001; };
    const Engine engine = engine_for(sampled(centred_grid({64, 400, 32}, {1, 1, 1}), foam), "none");
    const std::vector<float> depth_mm = render_poisoned(engine, {.parallel = true, .size = {40, 1}});
    for (int column = 0; column < 40; ++column) EXPECT_NEAR(depth_mm[column], column >= 22 ? 16 : 0.4, 0.01) << column;
}

TEST_P(Analytic, OneDenseVoxelDoesNotCoarsenTheRest) {
    const auto speck = [](glm::dvec3 at) { return at == glm::dvec3(-7.5, -199.5, -7.5) ? 24.9 : 0.9502; };
    expect_central_depth(engine_for(sampled(centred_grid({16, 400, 16}, {1, 1, 1}), speck), "none"),
                         {.isocenter_mm = {0.5, 0, 0.5}}, 380.08, 0.01);
}

TEST_P(Analytic, GaussianBlobOnAShearedGridHasItsKnownIntegral) {
    constexpr double sigma_mm = 16;
    Grid grid{.size = {150, 170, 130}, .steps_mm = {{-1.1, 0, 0}, {0, 0.95, -0.3}, {0, 0.05, 1.4}}};
    grid.origin_mm = -grid.centre_mm();
    const auto blob = [](glm::dvec3 at) { return std::exp(-glm::dot(at, at) / (2 * sigma_mm * sigma_mm)); };
    const Engine engine = engine_for(sampled(grid, blob), "none");
    for (const Angles angles : {Angles{0}, Angles{45}, Angles{223, 20, 35}, Angles{80, 75}}) {
        const std::vector<float> depth_mm =
            render_poisoned(engine, {.angles = angles, .parallel = true, .size = {21, 1}, .pixel_mm = 3});
        for (int column = 0; column < 21; ++column) {
            EXPECT_NEAR(depth_mm[column], sigma_mm * std::sqrt(2 * std::numbers::pi) * blob({3 * (column - 10), 0, 0}),
                        0.12);
        }
    }
}

TEST_P(Analytic, EveryPositionPutsABeadWhereTheConventionsSay) {
    const Engine engine = engine_for(sampled(centred_grid({41, 41, 41}, {1, 1, 1}),
                                             [](glm::dvec3 at) { return at == glm::dvec3(5, 9, 14) ? 1 : 0; }),
                                     "none");
    // How far right and up the bead appears from gantry 0, and how far right from gantry 90.
    using enum PatientPosition;
    for (const auto& [position, right, up, right_at_90] : {std::tuple{hfs, 5, 14, 9},
                                                           {hfp, -5, 14, -9},
                                                           {ffs, -5, -14, 9},
                                                           {ffp, 5, -14, -9},
                                                           {hfdl, -9, 14, 5},
                                                           {hfdr, 9, 14, -5},
                                                           {ffdl, 9, -14, 5},
                                                           {ffdr, -9, -14, -5}}) {
        for (const auto& [gantry, across] : {std::pair{0.0, right}, {90.0, right_at_90}}) {
            const std::vector<float> depth_mm =
                render_poisoned(engine, {.angles = {gantry}, .position = position, .parallel = true, .size = {41, 41}});
            EXPECT_NEAR(depth_mm[(20 - up) * 41 + 20 + across], 1, 0.002)
                << name_of(position) << " at gantry " << gantry;
        }
    }
}

TEST_P(Analytic, OneSliceIsOneStepDeepAndFadesOutOverAnother) {
    const Engine slice = engine_for(sampled(centred_grid({524, 340, 1}, {1, 1, 3}), [](glm::dvec3) { return 0; }));
    expect_central_depth(slice, {.angles = {90, 90}}, 3);
    expect_central_depth(slice, {}, 340);
    const Shot edge_on{.parallel = true, .size = {1, 101}, .pixel_mm = 0.0671};
    const std::vector<float> depth_mm = render_poisoned(slice, edge_on);
    for (int row = 0; row < 101; ++row)
        EXPECT_NEAR(depth_mm[row], 340 * std::max(1 - std::abs(row - 50) * 0.0671 / 3, 0.0), 0.12) << row;
}

TEST_P(Analytic, OneVoxel) {
    expect_central_depth(engine_for(sampled(centred_grid({1, 1, 1}, {4, 7, 9}), [](glm::dvec3) { return 0; })), {}, 7);
}

} // namespace
} // namespace raydepth::test
