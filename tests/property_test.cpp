// Seeded random geometry, sizes and blocks, against the float64 reference.

#include "core/shot_request.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <glm/gtx/rotate_vector.hpp>

#include <random>

namespace raydepth::test {
namespace {

class Property : public OnEachBackend {
protected:
    double between(double low, double high) { return low + (high - low) * static_cast<double>(random_()) / 0x1p32; }
    int up_to(int most) { return 1 + static_cast<int>(random_() % most); }
    bool one_in(int count) { return up_to(count) == 1; }

    /// Often a right angle or a diagonal, where the choice of major axis is a tie.
    double angle() { return one_in(3) ? 45.0 * up_to(8) : between(0, 360); }

    Block block() {
        const int x = up_to(one_in(2) ? 40 : max_block_threads);
        const Block shape(x, up_to(max_block_threads / x));
        return one_in(2) ? shape : Block(shape.y, shape.x);
    }

    /// The chest phantom at some resolution, on a grid that is flipped, turned and sheared.
    Volume volume() {
        const int width = 100 + up_to(120), height = 100 + up_to(120);
        Volume chest = phantom(fmt::format("{}x{}x{}", width, height, 40 + up_to(100)));
        glm::dmat3& steps = chest.grid.steps_mm;
        if (one_in(2)) steps[2].y = between(-0.5, 0.5) * steps[2].z;
        const double turn = one_in(2) ? between(0, 6) : 0;
        for (int axis = 0; axis < 3; ++axis)
            steps[axis] = glm::rotate(one_in(3) ? -steps[axis] : steps[axis], turn, {1, 2, 3});
        chest.grid.origin_mm = {between(-700, 700), between(-700, 700), between(-700, 700)};
        return chest;
    }

    Shot shot(const Grid& grid) {
        Shot shot{.angles = {angle(), angle(), angle()},
                  .position = static_cast<PatientPosition>(up_to(8) - 1),
                  .isocenter_mm = grid.centre_mm() + glm::dvec3{between(-30, 30), between(-30, 30), between(-30, 30)},
                  .sad_mm = one_in(4) ? between(60, 150) : between(400, 3000),
                  .parallel = one_in(4),
                  .stop_mm = one_in(3) ? std::optional(between(20, 100)) : std::nullopt,
                  .size = {40 + up_to(40), 40 + up_to(40)},
                  .interpolation = one_in(3) ? Interpolation::nearest : Interpolation::linear};
        shot.pixel_mm = fitting_pixel_mm(shot, grid) * between(0.1, 0.7);
        return shot;
    }

private:
    std::mt19937 random_{20270102};
};
RAYDEPTH_ON_EACH_BACKEND(Property);

TEST_P(Property, RandomGeometryMeetsTheContract) {
    for (int volumes = 0; volumes < 8; ++volumes) {
        const Engine engine = engine_for(volume());
        for (int shots = 0; shots < 10; ++shots) {
            const Shot view = shot(engine.volume().grid);
            expect_contract(engine, view, render_poisoned(engine, view, block()));
        }
    }
}

TEST_P(Property, RandomLargeImagesMeetTheContractAndHaveNoWildPixel) {
    for (int volumes = 0; volumes < 3; ++volumes) {
        const Engine engine = engine_for(volume());
        for (int shots = 0; shots < 8; ++shots) {
            Shot view = shot(engine.volume().grid);
            view.size *= 4;
            view.pixel_mm /= 4;
            view.interpolation = Interpolation::linear;
            const std::vector<float> depth_mm = render_poisoned(engine, view, block());
            expect_contract(engine, view, depth_mm, 1500);
            // The contract's percentiles would pass over a few pixels that are far out.
            const std::vector<bench::ExactPixel> exact = bench::exact_pixels(engine, view, 6000, 2);
            for (const auto [index, exact_mm] : exact) ASSERT_NEAR(depth_mm[index], exact_mm, 4) << view.as_options();
        }
    }
}

TEST_P(Property, BlockShapeNeverChangesAResult) {
    const Engine engine = engine_for(volume());
    for (int shots = 0; shots < 12; ++shots) {
        Shot view = shot(engine.volume().grid);
        view.size = {up_to(130), up_to(130)};
        const std::vector<float> expected = render_poisoned(engine, view);
        for (const Block shape :
             {Block(1, 1), Block(1024, 1), Block(1, 1024), Block(32, 32), block(), block(), block()}) {
            ASSERT_EQ(render_poisoned(engine, view, shape), expected) << shape.x << "x" << shape.y;
        }
    }
}

TEST_P(Property, AnyImageSizeIsFilled) {
    const Engine engine = engine_for(phantom("96x96x64"));
    for (const glm::ivec2 size :
         {glm::ivec2(1, 1), {524, 340}, {1919, 1079}, {1, max_image_side}, {max_image_side, 1}}) {
        const Shot view{.angles = {30, 10}, .size = size, .pixel_mm = 200.0 / std::max(size.x, size.y)};
        const std::vector<float> depth_mm = render_poisoned(engine, view, block());
        expect_contract(engine, view, depth_mm);
        EXPECT_NEAR(depth_mm.back(), engine.probe_mm(view, size - 1), 1.5);
    }
}

TEST_P(Property, AnImageTooLargeForOneBandIsSeamless) {
    const Engine engine = engine_for(phantom("16x8x16"));
    const Shot view{.size = {4100, 4100}, .pixel_mm = 0.04};
    const std::vector<float> depth_mm = render_poisoned(engine, view);
    for (int row = 4085; row < 4100; ++row)
        EXPECT_NEAR(depth_mm[row * 4100 + 1000], engine.probe_mm(view, {1000, row}), 0.7);
}

TEST_P(Property, ThickSlicesAndASingleSliceMeetTheContract) {
    const Engine thick = engine_for(phantom("400x400x71")), single = engine_for(phantom("524x340x1"));
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
        for (const Angles angles : {Angles{90, 80}, Angles{80, 85}, Angles{45, 45}, Angles{0}}) {
            for (const Engine* engine : {&thick, &single}) {
                const Shot view{.angles = angles,
                                .isocenter_mm = {0.1, 0.2, 0.3},
                                .size = {524, 340},
                                .pixel_mm = 0.7,
                                .interpolation = interpolation};
                expect_contract(*engine, view, render_poisoned(*engine, view));
            }
        }
    }
}

TEST_P(Property, AnIllegalBlockIsNeverLaunched) {
    const Engine engine = engine_for(phantom("8x8x8"));
    for (const Block shape : {Block(33, 32), Block(0, 8), Block(8, -1), Block(1025, 1), Block(1 << 16, 1 << 16)}) {
        EXPECT_THROW(render_poisoned(engine, {.size = {8, 8}}, shape), UsageError);
    }
}

TEST_P(Property, RefusedInteropLeavesTheBackendWorking) {
    const Engine engine = engine_for(phantom("32x32x32"));
    const Shot view{.size = {32, 32}, .pixel_mm = 8};
    const std::vector<float> before = render_poisoned(engine, view);
    // There is no OpenGL context here.
    EXPECT_THROW(engine.share(1), GpuError);
    EXPECT_EQ(render_poisoned(engine, view), before);
}

TEST(Cuda, AVolumePastTheLayerLimitFallsToTheLeanLayout) {
    RAYDEPTH_NEED_GPU();
    const int slices = find_hardware().gpus[0].max_texture_layered.z + 1;
    const auto column = std::make_shared<const Volume>(
        sampled(centred_grid({8, 8, slices}, {1, 1, 0.1}), [](glm::dvec3) { return 0; }));
    const Engine engine(column, Calibration::standard(), {});
    EXPECT_EQ(engine.backend_kind(), BackendKind::cuda);
    EXPECT_THAT(engine.notes(), testing::Contains(testing::HasSubstr("lean layout")));
    EXPECT_NEAR(render_poisoned(engine, {.angles = {90, 90}, .size = {1, 1}})[0], 0.1 * slices, 0.01);
    EXPECT_THROW(Engine(column, Calibration::standard(), {BackendKind::cuda, Layout::layered}), GpuError);
}

} // namespace
} // namespace raydepth::test
