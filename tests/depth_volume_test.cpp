#include "core/voxel_sweep.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <random>

namespace raydepth::test {
namespace {

class DepthVolume : public OnEachBackend {
protected:
    static Shot aimed(const Engine& engine, Shot shot) {
        shot.isocenter_mm += engine.volume().grid.centre_mm();
        return shot;
    }
    static void check(const Engine& engine, const Shot& shot, std::size_t samples = 2000) {
        expect_volume_contract(engine, aimed(engine, shot), depth_volume_poisoned(engine, aimed(engine, shot)),
                               samples);
    }
};

TEST_P(DepthVolume, InWaterIsThePathFromTheFaceThatTheRayEnters) {
    const Engine water =
        engine_for(sampled(centred_grid({40, 30, 20}, {1.5, 2, 3}), [](glm::dvec3) { return 1; }), "none");
    const Grid& grid = water.volume().grid;
    for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
        for (const bool parallel : {false, true}) {
            const Shot shot{.sad_mm = 200, .parallel = parallel, .interpolation = interpolation};
            const std::vector<float> depth_mm = depth_volume_poisoned(water, shot);
            expect_volume_contract(water, shot, depth_mm, 2000);
            double worst_mm = 0;
            for (std::size_t at = 0; at < depth_mm.size(); ++at) {
                // At the sides the sweep reads between rays in water and rays that have left it.
                if (!VoxelBox{{1, 0, 1}, grid.size - glm::ivec3(2, 0, 2)}.contains(grid.box().voxel_at(at))) continue;
                const glm::dvec3 point = grid.patient_from_index(grid.box().voxel_at(at)),
                                 away = point - shot.source_mm();
                // With `linear`, the first voxel's centre lies under a ramp that holds half a voxel of water too.
                worst_mm = std::max(
                    worst_mm, std::abs(depth_mm[at] - (point.y + 30) * (parallel ? 1 : glm::length(away) / away.y)));
            }
            EXPECT_LT(worst_mm, 0.02) << shot.as_options();
        }
    }
}

TEST_P(DepthVolume, AroundASourceInWaterIsTheDistanceFromIt) {
    const Engine water =
        engine_for(sampled(centred_grid({25, 27, 23}, {2, 2, 3}), [](glm::dvec3) { return 1; }), "none");
    const Grid& grid = water.volume().grid;
    // The first puts the source on a voxel's centre, where six pyramids meet.
    for (const Shot& shot : {Shot{.isocenter_mm = {0, 10, 0}, .sad_mm = 10}, Shot{.angles = {37, 52}, .sad_mm = 11}}) {
        ASSERT_TRUE(water.sweeps(shot, grid));
        const std::vector<float> depth_mm = depth_volume_poisoned(water, shot);
        double worst_mm = 0;
        for (std::size_t at = 0; at < depth_mm.size(); ++at) {
            const glm::ivec3 voxel = grid.box().voxel_at(at);
            if (!VoxelBox{glm::ivec3(1), grid.size - 2}.contains(voxel)) continue;
            worst_mm = std::max(
                worst_mm, std::abs(depth_mm[at] - glm::distance(grid.patient_from_index(voxel), shot.source_mm())));
        }
        EXPECT_LT(worst_mm, 0.05) << shot.as_options();
    }
}

TEST_P(DepthVolume, MeetsTheContractForAnyBeam) {
    const Engine chest = engine_for(phantom("61x53x37"));
    for (Shot shot : {Shot{}, Shot{.angles = {45}}, Shot{.angles = {270}}, Shot{.angles = {90, 80}},
                      Shot{.angles = {215, 40}, .sad_mm = 300}, Shot{.angles = {30, 10}, .sad_mm = 40},
                      Shot{.angles = {135}, .parallel = true}, Shot{.angles = {90, 90}, .parallel = true},
                      Shot{.angles = {70, 20}, .sad_mm = 60, .parallel = true}}) {
        check(chest, shot);
        shot.angles.gantry_deg += 0.3; // Off the voxels' faces.
        shot.interpolation = Interpolation::nearest;
        check(chest, shot);
    }
}

TEST_P(DepthVolume, MeetsTheContractOnAnyGrid) {
    Volume sheared = phantom("64x64x24");
    sheared.grid.steps_mm[2] += 0.4 * sheared.grid.spacing_mm().z * glm::dvec3(0, 1, 0);
    sheared.grid.steps_mm[0] *= -1;
    check(engine_for(std::move(sheared)), {.angles = {60, 25}});
    for (const char* size : {"524x340x1", "1x90x70", "3x2x5"}) {
        Volume volume = phantom(size);
        volume.grid = centred_grid(volume.grid.size, glm::min(volume.grid.spacing_mm(), 12.0));
        const Engine thin = engine_for(std::move(volume));
        check(thin, {.angles = {20}});
        check(thin, {.angles = {100, 35}});
    }
}

TEST_P(DepthVolume, NoBlockChangesAValue) {
    const Engine chest = engine_for(phantom("23x19x11"));
    const Shot shot{.angles = {33, 12}, .interpolation = Interpolation::nearest};
    const std::vector<float> first = depth_volume_poisoned(chest, shot, {1, 1, 1});
    for (const VoxelBlock block : {VoxelBlock(7, 3, 5), {1024, 1, 1}, {4, 4, 64}})
        EXPECT_EQ(depth_volume_poisoned(chest, shot, block), first);
    EXPECT_THROW(depth_volume_poisoned(chest, shot, {16, 16, 8}), UsageError);
}

TEST_P(DepthVolume, SheetsThatEveryRayGrazesGetRaysOfTheirOwn) {
    // On the GPU, more of them than its list holds.
    const glm::ivec3 size =
        GetParam().machine.backend == BackendKind::cpu ? glm::ivec3(40, 90, 12) : glm::ivec3(160, 200, 128);
    const auto sheets = [](glm::dvec3 at) { return static_cast<int>(std::floor(at.x / 2)) % 2 == 0 ? 3 : 0.2; };
    const Engine engine = engine_for(sampled(centred_grid(size, glm::dvec3(2)), sheets), "none");
    check(engine, {.sad_mm = 20000});
}

TEST_P(DepthVolume, MeetsTheContractOnRealCt) {
    RAYDEPTH_NEED_DATA("thorax");
    const Engine thorax = engine_for(open(real_data("thorax")));
    for (const Angles angles : {Angles{45}, {100}, {90, 80}}) check(thorax, {.angles = angles}, 3000);
}

TEST_P(DepthVolume, MeetsTheContractOnThickAndTiltedSlices) {
    for (const char* set : {"knee", "tilt/a"}) {
        RAYDEPTH_NEED_DATA(set);
        const Engine engine = engine_for(open(real_data(set)));
        for (const Angles angles : {Angles{30}, {90, 80}}) check(engine, {.angles = angles});
    }
}

RAYDEPTH_ON_EACH_BACKEND(DepthVolume);

TEST(VoxelSweep, PyramidsAnswerOnceForEveryVoxel) {
    std::mt19937 random(5);
    const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    int swept = 0;
    for (int round = 0; round < 200; ++round) {
        const Grid grid = centred_grid({between(17, 30), between(17, 30), between(17, 30)}, glm::dvec3(1));
        // Sources on centres, faces and corners make rays that are equally fast along two axes.
        const Shot shot{.isocenter_mm = glm::dvec3(between(-60, 60), between(-60, 60), between(-60, 60)) / 2.0,
                        .sad_mm = 1};
        const std::vector<VoxelPyramid> pyramids = plan_voxel_sweep(point_rays(shot, grid), grid.box());
        if (pyramids.empty()) continue;
        ++swept;
        std::vector<int> answers(grid.voxel_count());
        for (const auto& [rays, sign, slices, taps] : pyramids) {
            for (std::size_t at = 0; at < slices.size(); ++at) {
                for (int v = slices[at].voxel_from(1, 1); v < slices[at].voxel_from(1, rays.size[1] - 1); ++v) {
                    for (int u = slices[at].voxel_from(0, 1); u < slices[at].voxel_from(0, rays.size[0] - 1); ++u) {
                        const auto [x, y, z] = rays.unturned(u, v, taps[at * rays.samples].slice);
                        ++answers.at(grid.offset_of({x, y, z}));
                    }
                }
            }
        }
        ASSERT_EQ(std::ranges::count(answers, 1), std::ssize(answers)) << shot.as_options();
    }
    EXPECT_GT(swept, 150);
}

} // namespace
} // namespace raydepth::test
