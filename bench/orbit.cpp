// Times the orbit workload, and measures the error of the very maps that it timed.
//
//   raydepth_orbit INPUT [cuda|cpu] [BLOCK...]

#include "bench/workload.hpp"
#include "io/text.hpp"

#include <cstdio>

namespace {

using namespace raydepth;

void measure(const Engine& engine, Interpolation interpolation, const Launch& launch) {
    const std::vector<Shot> shots = bench::orbit_workload(engine.volume(), {1024, 1024}, interpolation);
    const int laps = engine.backend_kind() == BackendKind::cuda ? 6 : 1;
    std::vector<float> depth_mm = engine.render(shots.back());
    std::vector<double> times_ms;
    bench::Errors errors;
    for (int lap = 1; lap <= laps; ++lap) {
        for (const Shot& shot : shots) {
            times_ms.push_back(engine.render(shot, launch, depth_mm));
            if (lap == laps) errors.add(engine, shot, depth_mm, 2000);
        }
    }
    std::ranges::sort(times_ms);
    const auto time_at = [&](std::size_t percent) { return times_ms[times_ms.size() * percent / 100]; };
    fmt::print("{:<8} {:<28} {:8.3f} {:8.3f} {:8.3f}   {:7.4f} {:7.4f} {:7.4f}\n", name_of(interpolation),
               engine.describe(launch.block), time_at(50), time_at(10), time_at(90), errors.mean_mm(),
               errors.quantile_mm(0.99), errors.quantile_mm(0.999));
}

void run(const std::vector<std::string>& arguments) {
    const auto backend = from_name<BackendKind>(arguments.size() > 1 ? arguments[1] : "auto");
    if (arguments.empty() || !backend) throw UsageError("usage: raydepth_orbit INPUT [cuda|cpu] [BLOCK...]");
    Progress progress;
    const Engine engine = Engine::open({arguments[0]}, Calibration::standard(), {.backend = *backend}, progress);
    std::vector<Block> blocks;
    for (std::size_t at = 2; at < arguments.size(); ++at) {
        const std::vector<int> sides = io::parse_sizes(arguments[at], 2, "a block", "16x16");
        blocks.emplace_back(sides[0], sides[1]);
    }
    if (blocks.empty()) blocks.push_back(Block(8,8));

    fmt::print("{} on {}\n{:<38}{:>8} {:>8} {:>8}   {:>7} {:>7} {:>7}\n", arguments[0], engine.backend().device_name(),
               "ms a view, then error in mm:", "median", "10%", "90%", "mean", "99%", "99.9%");
    for (const Block block : blocks) {
        for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
            measure(engine, interpolation, {block});
        }
    }
}

} // namespace

int main(int argc, char** argv) try { run({argv + 1, argv + argc}); } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
