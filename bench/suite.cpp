#include "bench/suite.hpp"

#include "core/sample_count.hpp"
#include "core/stopwatch.hpp"

#include <functional>

namespace raydepth::bench {
namespace {

/// Fills maps for some shots, and returns the milliseconds that took.
using Cast = std::function<double(std::span<const Shot>, std::span<float>)>;

/// The orbit at one size and interpolation, with the reference's answers.
class Trial {
public:
    Trial(const Engine& engine, ShotRequest request, glm::ivec2 size, Interpolation interpolation, Progress& progress)
        : engine_(&engine), progress_(&progress) {
        request.size = size;
        request.interpolation = interpolation;
        shots_ = orbit_workload(engine.volume(), request);
        for (const Shot& shot : shots_) exact_.push_back(exact_pixels(engine, shot, checked_pixels, exact_.size()));
    }

    std::size_t views() const { return shots_.size(); }

    /// raydepth's own method, with `together` views a launch.
    Result run(const char* method, std::optional<Block> chosen, std::size_t together = 1) const {
        const Block block = chosen.value_or(engine_->preferred_block(together));
        return run(method, block, together,
                   [&](auto shots, auto maps) { return engine_->render(shots, {block}, maps); });
    }

    Result run(const char* method, Block block, const Baseline& baseline) const {
        return run(method, block, 1,
                   [&](auto shots, auto map) { return baseline(engine_->rays_of(shots.front()), block, map); });
    }

private:
    Result run(const char* method, Block block, std::size_t together, const Cast& cast) const {
        constexpr double enough_ms = 100;
        constexpr int most_laps = 10;
        const std::size_t pixels = shots_.front().pixel_count();
        Buffer<float> maps(together * pixels);
        Result result{method, shots_.front().interpolation, shots_.front().size, block};
        std::vector<double> times_ms, rates;
        cast(std::span(shots_).last(together), maps.span()); // The first launch pays for loading its code.
        double total_ms = 0;
        for (int lap = 0; lap < most_laps && total_ms < enough_ms; ++lap) {
            progress_->begin(method, views() / together);
            for (std::size_t first = 0; first < views(); first += together) {
                const double ms = cast(std::span(shots_).subspan(first, together), maps.span());
                double samples = 0;
                for (std::size_t view = 0; view < together; ++view) {
                    samples += estimate_samples(engine_->rays_of(shots_[first + view]));
                    if (lap == 0) result.errors.add(exact_[first + view], maps.span().subspan(view * pixels, pixels));
                }
                total_ms += ms;
                times_ms.push_back(ms / static_cast<double>(together));
                rates.push_back(1000 * samples / ms);
                progress_->advance();
            }
        }
        result.ms = spread_of(times_ms);
        result.samples_per_s = spread_of(rates).median;
        return result;
    }

    const Engine* engine_;
    Progress* progress_;
    std::vector<Shot> shots_;
    std::vector<std::vector<ExactPixel>> exact_;
};

Spread time_calibration(const Engine& engine, const Machine& machine) {
    std::vector<double> times_ms;
    for (int change = 0; change < 5; ++change) {
        const Stopwatch watch;
        const Engine changed = engine.rebuilt(engine.calibration(), machine);
        times_ms.push_back(watch.elapsed_ms());
    }
    return spread_of(times_ms);
}

Spread time_call(const Engine& engine) {
    const Shot shot{.isocenter_mm = {9000, 0, 0}, .size = {1, 1}};
    std::vector<double> times_ms(200);
    for (double& ms : times_ms) {
        const Stopwatch watch;
        engine.render(shot);
        ms = watch.elapsed_ms();
    }
    return spread_of(times_ms);
}

} // namespace

Report run_suite(const Engine& engine, const Options& options, Progress& progress) {
    const bool on_gpu = engine.backend_kind() == BackendKind::cuda;
    const auto trial = [&](glm::ivec2 size, Interpolation interpolation = Interpolation::linear) {
        return Trial(engine, options.request, size, interpolation, progress);
    };
    const auto volumes = [&](Interpolation interpolation, int step_deg) {
        ShotRequest request = options.request;
        request.interpolation = interpolation;
        return time_volumes(engine, request, step_deg, progress);
    };
    if (options.volumes_alone) return {.volumes = {volumes(options.request.interpolation, 5)}};
    const glm::ivec2 size = options.request.size;
    if (options.brief)
        return {.results = {trial(size, options.request.interpolation).run("raydepth", options.block)},
                .call_ms = time_call(engine)};

    Report report;
    std::vector<Result>& results = report.results;
    const Trial linear = trial(size), small = trial({200, 200});
    results.push_back(linear.run("raydepth", options.block));
    if (on_gpu) results.push_back(linear.run("textbook", {16, 16}, textbook_kernel(engine)));
    results.push_back(trial(size, Interpolation::nearest).run("raydepth", options.block));
    results.push_back(small.run("raydepth", options.block));
    if (on_gpu) {
        results.push_back(small.run("24 views a launch", options.block, small.views()));
        for (const glm::ivec2 ragged : {glm::ivec2(524, 340), {1919, 1079}}) {
            const Trial edges = trial(ragged);
            results.push_back(edges.run("one guarded launch", options.block));
            results.push_back(edges.run("main and 3 edges", results.back().block, four_launches(engine)));
        }
        report.ceilings = measure_ceilings();
    }
    report.volumes.push_back(volumes(Interpolation::linear, 45));
    if (on_gpu) report.volumes.push_back(volumes(Interpolation::nearest, 45));
    report.calibration_ms = time_calibration(engine, options.machine);
    return report;
}

} // namespace raydepth::bench
