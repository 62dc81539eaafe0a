// What `raydepth bench` reports. No test here depends on how fast anything is.

#include "core/occupancy.hpp"
#include "core/sample_count.hpp"
#include "core/spread.hpp"
#include "engine/block_sweep.hpp"
#include "io/text.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace raydepth::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

Finished run_bench(const Words& options, const Scratch& folder = Scratch()) {
    Finished finished = run_raydepth(joined({"bench", "phantom:48x48x40", "--size", "40x30"}, options), folder);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished;
}

/// Checks that each result was timed and is near the reference, and returns their methods.
Words checked_methods(const json& report) {
    Words methods;
    for (const json& result : report["results"]) {
        methods.push_back(result["method"]);
        EXPECT_GT(result["ms"]["p10"], 0) << result;
        EXPECT_LE(result["ms"]["p10"], result["ms"]["median"]) << result;
        EXPECT_GT(result["error_mm"]["mean"], 0) << result;
        // The textbook kernel's steps are 8 mm long on this phantom, and it promises nothing.
        EXPECT_LT(result["error_mm"]["mean"], result["method"] == "textbook" ? 1 : 0.12) << result;
    }
    return methods;
}

TEST(Bench, TimesAndChecksBothInterpolationsOnTheCpu) {
    const json report = json::parse(run_bench({"--backend", "cpu", "--json"}).out);
    EXPECT_THAT(checked_methods(report), ElementsAre("raydepth", "raydepth", "raydepth"));
    EXPECT_EQ(report["results"][1]["interpolation"], "nearest");
    EXPECT_THAT(report["device"], HasSubstr("thread"));
    EXPECT_FALSE(report.contains("ceilings"));
}

TEST(Cuda, BenchAddsBaselinesThatAreRightAndCeilings) {
    RAYDEPTH_NEED_GPU();
    const json report = json::parse(run_bench({"--backend", "cuda", "--json"}).out);
    EXPECT_THAT(checked_methods(report), testing::IsSupersetOf({"textbook", "24 views a launch", "main and 3 edges"}));
    const json &guarded = report["results"][7], &split = report["results"][8];
    EXPECT_EQ(guarded["size"], json({1919, 1079}));
    EXPECT_NEAR(guarded["error_mm"]["mean"], split["error_mm"]["mean"], 1e-5);
    EXPECT_GT(report["ceilings"]["fetches_per_s"], 0);
}

TEST(Bench, RaysThatAllMissHaveNoError) {
    const Words missing{"--brief", "--isocenter", "0,0,9000"};
    EXPECT_TRUE(json::parse(run_bench(joined(missing, {"--json"})).out)["results"][0]["error_mm"].is_null());
    EXPECT_THAT(run_bench(missing).out, HasSubstr("40x30"));
}

TEST(Bench, BlocksIsACsvOfEveryPowerOfTwo) {
    const std::string csv = run_bench({"--blocks", "--isocenter", "0,0,9000"}).out;
    const std::vector<std::string_view> lines = io::split(io::trimmed(csv), "\n");
    ASSERT_EQ(lines.size(), 1U + 66);
    EXPECT_EQ(lines.front(), "block_x,block_y,median_ms,p10_ms,p90_ms");
    EXPECT_THAT(lines[1], testing::StartsWith("1,1,"));
    EXPECT_THAT(lines.back(), testing::StartsWith("1024,1,"));
}

TEST(Bench, ExportHoldsTheDensitiesAndExactPixels) {
    const Scratch folder;
    run_bench({"--brief", "--export", "."}, folder);
    const Engine engine(std::make_shared<const Volume>(phantom("48x48x40")), Calibration::standard(),
                        {BackendKind::cpu});
    const std::string raw = read_file(folder / "density.raw");
    ASSERT_EQ(raw.size(), sizeof(float) * 48 * 48 * 40);
    const std::size_t middle = engine.volume().grid.offset_of({24, 24, 20});
    float density = 0;
    std::memcpy(&density, &raw[sizeof(float) * middle], sizeof(float));
    EXPECT_FLOAT_EQ(density, engine.calibration().density(voxels_of(engine.volume())[middle]));

    const json pixel = json::parse(read_file(folder / "workload.json"))["views"][5]["linear"][0];
    const Shot shot = bench::orbit_workload(engine.volume(), {.size = {40, 30}})[5];
    EXPECT_DOUBLE_EQ(pixel[1], engine.probe_mm(shot, {pixel[0].get<int>() % 40, pixel[0].get<int>() / 40}));
}

TEST(Bench, AStoppedSweepReportsNoMoreBlocks) {
    const Engine engine(std::make_shared<const Volume>(phantom("8x8x8")), Calibration::standard(), {});
    const Shot shot{.size = {8, 8}};
    std::stop_source stopper;
    std::vector<Block> timed;
    const auto take = [&](const BlockTime& time) {
        timed.push_back(time.block);
        stopper.request_stop();
    };
    sweep_blocks(engine, {&shot, 1}, take, stopper.get_token());
    EXPECT_THAT(timed, ElementsAre(engine.preferred_block()));
}

TEST(Bench, SpreadIgnoresAnOutlier) {
    const Spread spread = spread_of({9000, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    EXPECT_EQ(std::tuple(spread.low, spread.median, spread.high), std::tuple(2, 6.5, 11));
}

TEST(Bench, SamplesAreTheSlicesThatRaysCross) {
    const Grid grid = centred_grid({200, 50, 200}, {1, 1, 1});
    // Half of the columns pass beside the volume.
    EXPECT_EQ(estimate_samples(ray_field({.parallel = true, .size = {400, 128}}, grid)), 200 * 128 * 50);
    EXPECT_EQ(estimate_samples(ray_field({.parallel = true, .stop_mm = 0, .size = {400, 128}}, grid)), 200 * 128 * 25);
}

TEST(Bench, BlockFitNamesWhatRunsOut) {
    const auto fit = [](Block block, int resident) {
        return fit_of({1000, 500}, block, {40, resident, 100, 64, 32, 65536});
    };
    const BlockFit ragged = fit({10, 5}, 24);
    EXPECT_EQ(std::tuple(ragged.warps, ragged.idle_lanes, ragged.occupancy), std::tuple(2, 14, 0.75));
    EXPECT_DOUBLE_EQ(ragged.waves, 10000.0 / 2400);
    EXPECT_STREQ(ragged.scarcest, "registers");
    EXPECT_STREQ(fit({4, 4}, 32).scarcest, "block slots");
    EXPECT_STREQ(fit({32, 24}, 2).scarcest, "warp slots");
}

} // namespace
} // namespace raydepth::test
