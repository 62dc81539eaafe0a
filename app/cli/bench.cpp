#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "bench/export.hpp"
#include "bench/suite.hpp"
#include "engine/block_sweep.hpp"
#include "io/calibration_file.hpp"

#include <fmt/ranges.h>

namespace raydepth::app {
namespace {

struct Arguments {
    Settings settings;
    bool brief = false;
    bool blocks = false;
    std::string export_folder;
    bool json = false;
};

/// The mean, 99% and 99.9%. Empty if no ray is deep enough to count.
std::vector<double> error_figures_mm(const bench::Errors& errors) {
    if (errors.count() == 0) return {};
    return {errors.mean_mm(), errors.quantile_mm(0.99), errors.quantile_mm(0.999)};
}

std::string pair_text(glm::ivec2 pair) {
    return fmt::format("{}x{}", pair.x, pair.y);
}

void print_table(const Engine& engine, const bench::Report& report) {
    const glm::ivec3 voxels = engine.volume().grid.size;
    fmt::print("24 views around {}x{}x{} voxels, on {}{}\n\n", voxels.x, voxels.y, voxels.z,
               engine.backend().device_name(), engine.backend().has_layers() ? ", with layered textures" : "");
    constexpr std::string_view line = "{:<19}{:<8}{:>10}{:>7}  {:>9}{:>9}{:>9}{:>10}  {}\n";
    fmt::print("{:<46}{:>27}{:>10}  {:>24}\n", "", "ms a view", "samples", "error in mm");
    fmt::print(line, "method", "", "image", "block", "median", "10%", "90%", "a ns", "    mean     99%   99.9%");
    const auto time = [](double ms) { return fmt::format("{:.{}f}", ms, ms < 10 ? 3 : 1); };
    for (const bench::Result& result : report.results) {
        fmt::print(line, result.method, name_of(result.interpolation), pair_text(result.size), pair_text(result.block),
                   time(result.ms.median), time(result.ms.low), time(result.ms.high),
                   fmt::format("{:.1f}", result.samples_per_s / 1e9),
                   fmt::format("{:8.4f}", fmt::join(error_figures_mm(result.errors), "")));
    }
    if (report.calibration_ms)
        fmt::print("\nA change of calibration takes {:.1f} ms.\n", report.calibration_ms->median);
    if (report.ceilings) {
        fmt::print("The GPU's ceilings are {:.0f} bilinear fetches a ns, and {:.0f} GB/s.\n",
                   report.ceilings->fetches_per_s / 1e9, report.ceilings->bytes_per_s / 1e9);
    }
}

Json hardware_json(const Engine& engine) {
    return {{"backend", name_of(engine.backend_kind())},
            {"device", engine.backend().device_name()},
            {"layered", engine.backend().has_layers()},
            {"voxels", to_json(engine.volume().grid.size)}};
}

Json report_json(const Engine& engine, const bench::Report& report) {
    Json json = hardware_json(engine);
    for (const bench::Result& result : report.results) {
        const std::vector<double> error = error_figures_mm(result.errors);
        json["results"].push_back(
            {{"method", result.method},
             {"interpolation", name_of(result.interpolation)},
             {"size", to_json(result.size)},
             {"block", to_json(result.block)},
             {"ms", to_json(result.ms)},
             {"samples_per_s", result.samples_per_s},
             {"error_mm", error.empty() ? Json() : Json{{"mean", error[0]}, {"p99", error[1]}, {"p99.9", error[2]}}}});
    }
    if (report.calibration_ms) json["calibration_ms"] = to_json(*report.calibration_ms);
    if (report.ceilings)
        json["ceilings"] = {{"fetches_per_s", report.ceilings->fetches_per_s},
                            {"bytes_per_s", report.ceilings->bytes_per_s}};
    return json;
}

void report_blocks(const Engine& engine, std::span<const Shot> shots, bool as_json) {
    std::vector<BlockTime> times;
    {
        ProgressBar bar;
        bar.progress.begin("Timing blocks", blocks_to_sweep(engine, shots.front()).size());
        sweep_blocks(engine, shots, [&](const BlockTime& time) {
            times.push_back(time);
            bar.progress.advance();
        });
    }
    // The sweep begins with the block that `auto` stands for.
    const BlockTime automatic = times.front(), best = fastest(times);
    if (as_json) {
        Json json = hardware_json(engine);
        json["auto"] = to_json(automatic.block);
        json["fastest"] = to_json(best.block);
        for (const BlockTime& time : times)
            json["blocks"].push_back({{"block", to_json(time.block)}, {"ms", to_json(time.ms)}});
        print_json(json);
        return;
    }
    fmt::print("{}", as_csv(times));
    tell(fmt::format("on {} the fastest is {}, at {:.3f} ms; --block auto is {}, at {:.3f} ms",
                     engine.backend().device_name(), pair_text(best.block), best.ms.median, pair_text(automatic.block),
                     automatic.ms.median));
}

void run_bench(const Arguments& arguments) {
    const Settings& settings = arguments.settings;
    settings.request.validate();
    const Engine engine = with_progress([&](Progress& progress) {
        return Engine::open(settings.input, io::read_calibration(settings.calibration), settings.machine, progress);
    });
    tell_about(engine);
    const std::vector<Shot> shots = bench::orbit_workload(engine.volume(), settings.request);
    if (!arguments.export_folder.empty()) bench::export_workload(engine, shots, arguments.export_folder);
    if (arguments.blocks) {
        report_blocks(engine, shots, arguments.json);
        return;
    }
    const bench::Report report = with_progress([&](Progress& progress) {
        return bench::run_suite(engine, {settings.request, settings.machine, settings.block, arguments.brief},
                                progress);
    });
    arguments.json ? print_json(report_json(engine, report)) : print_table(engine, report);
}

} // namespace

void add_bench(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *app.add_subcommand("bench", "Time 24 views around a CT, and measure their error")->group("Commands");
    CLI::Option* brief =
        command.add_flag("--brief", arguments->brief, "Only the size and interpolation asked for, and no baselines");
    CLI::Option* blocks =
        command.add_flag("--blocks", arguments->blocks, "Time every block shape instead, and print CSV")
            ->excludes(brief);
    CLI::Option* folder = command
                              .add_option("--export", arguments->export_folder,
                                          "Also save the densities and views there, for other renderers")
                              ->type_name("FOLDER")
                              ->check(CLI::ExistingDirectory.description(""));
    add_input_options(command, arguments->settings);
    add_orbit_options(command, arguments->settings);
    add_json_flag(command, arguments->json);
    blocks->excludes("--block");
    folder->excludes("--parallel", "--stop");
    command.footer("Examples:\n"
                   "  raydepth bench\n"
                   "  raydepth bench ct/ --brief --size 4096x4096 --json\n"
                   "  raydepth bench ct/ --blocks > blocks.csv");
    command.callback([arguments] { run_bench(*arguments); });
}

} // namespace raydepth::app
