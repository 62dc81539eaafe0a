#include "core/annotations.hpp"
#include "core/block.hpp"
#include "core/shot_request.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>
#include <gmock/gmock.h>

#include <random>

namespace raydepth::test {
namespace {

void expect_same(const Orientation& actual, const Orientation& expected) {
    EXPECT_LT(glm::distance(actual.right, expected.right), 1e-6);
    EXPECT_LT(glm::distance(actual.up, expected.up), 1e-6);
}

TEST(Orientation, AnglesSurviveARoundTripInEveryPosition) {
    std::mt19937 random(3);
    const auto angle = [&] { return static_cast<double>(random() % 2 == 0 ? 90 * (random() % 4) : random() % 360); };
    for (int trial = 0; trial < 2000; ++trial) {
        const auto position = static_cast<PatientPosition>(trial % 8);
        const Orientation view = orientation_of({angle(), angle(), angle()}, position);
        expect_same(orientation_of(angles_of(view, position), position), view);
    }
    EXPECT_EQ(angles_of(anatomical(Side::right), PatientPosition::hfs), (Angles{270, 0, 0}));
}

TEST(Orientation, ViewsAreAnatomicalWhateverThePosition) {
    for (int position = 0; position < 8; ++position) {
        for (const auto& [side, source, up] : {std::tuple{Side::ap, "A", "S"},
                                               {Side::pa, "P", "S"},
                                               {Side::left, "L", "S"},
                                               {Side::right, "R", "S"},
                                               {Side::superior, "S", "A"},
                                               {Side::inferior, "I", "A"}}) {
            const Orientation view = ShotRequest{.side = side, .position = static_cast<PatientPosition>(position)}
                                         .resolve({})[0]
                                         .orientation();
            EXPECT_EQ(direction_letters(view.towards_source()), source);
            EXPECT_EQ(direction_letters(view.up), up);
        }
    }
}

TEST(Orientation, OrbitKeepsTheHeadUpAndStopsAtThePoles) {
    expect_same(orbited(anatomical(20, 10), {15, -30}), anatomical(35, -20));
    expect_same(orbited(anatomical(20, 80), {0, 30}), anatomical(20, 90));
    expect_same(orbited(anatomical(Side::superior), {0, -90}), anatomical(Side::pa));
}

TEST(ShotRequest, DefaultPixelFitsTheVolumeInEveryView) {
    const Volume box{.grid = centred_grid({100, 300, 50}, {1, 1, 2})};
    const std::vector<Shot> shots =
        ShotRequest{.gantry_deg = {0, 90}, .parallel = true, .size = {600, 400}}.resolve(box);
    EXPECT_NEAR(shots[0].pixel_mm, 0.5, 1e-9);
    EXPECT_EQ(shots[1].pixel_mm, shots[0].pixel_mm);
    // The near face is 150 mm closer to the source.
    EXPECT_NEAR((ShotRequest{.size = {100, 100}}.resolve(box)[0].pixel_mm), 1000.0 / 850, 1e-9);
}

TEST(Block, GridRoundsUpAndTheGuardIdlesTheRest) {
    EXPECT_EQ(grid_covering(Block{524, 340}, {16, 16}), glm::ivec2(33, 22));
    EXPECT_DOUBLE_EQ(idle_share(Block{524, 340}, {16, 16}), 1 - (524.0 / 528) * (340.0 / 352));
    EXPECT_EQ(idle_share(Block{512, 512}, {32, 8}), 0);
}

TEST(Block, AnIllegalShapeIsExplainedByTheLimitItBreaks) {
    using testing::HasSubstr, testing::Optional;
    const BlockLimits limits{.threads = 512, .shape = {256, 64, 64}, .grid = {1000, 100, 100}};
    EXPECT_EQ(why_illegal({32, 16}, {800, 800}, limits), std::nullopt);
    EXPECT_THAT(why_illegal({32, 32}, {800, 800}, limits),
                Optional(HasSubstr("1024 threads, and a block holds at most 512")));
    EXPECT_THAT(why_illegal({1, 128}, {800, 800}, limits), Optional(HasSubstr("at most 256x64")));
    EXPECT_THAT(why_illegal({8, 4}, {800, 800}, limits), Optional(HasSubstr("grid of 100x200")));
}

TEST(Annotations, ScaleBarIsAsLongAsItSays) {
    const Annotations marks = annotate({.size = {800, 600}, .pixel_mm = 0.4}, {}, {"none"}, 1);
    EXPECT_THAT(marks.labels, testing::Contains(testing::Field(&Annotations::Label::text, "50 mm at isocenter")));
    EXPECT_EQ(marks.boxes.back().high.x - marks.boxes.back().low.x, 125);
}

} // namespace
} // namespace raydepth::test
