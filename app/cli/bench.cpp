#include "app/cli/commands.hpp"
#include "app/cli/look_options.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "bench/export.hpp"
#include "bench/modes.hpp"
#include "bench/suite.hpp"
#include "engine/block_sweep.hpp"

#include <fmt/ranges.h>

namespace raydepth::app {
namespace {

struct Arguments {
    Settings settings;
    bool brief = false;
    bool blocks = false;
    bool volumes = false;
    bool modes = false;
    std::string export_folder;
    bool json = false;
};

std::string time_text(double ms) {
    return fmt::format("{:.{}f}", ms, ms < 10 ? 3 : 1);
}

Json errors_json(const std::vector<double>& mm) {
    return mm.empty() ? Json() : Json{{"mean", mm[0]}, {"p99", mm[1]}, {"p99.9", mm[2]}};
}

void print_views(const Engine& engine, const bench::Report& report) {
    const glm::ivec3 voxels = engine.volume().grid.size;
    fmt::print("24 views around {}x{}x{} voxels, on {}{}\n\n", voxels.x, voxels.y, voxels.z,
               engine.backend().device_name(), engine.backend().has_layers() ? ", with layered textures" : "");
    constexpr std::string_view line = "{:<19}{:<8}{:>10}{:>7}  {:>9}{:>9}{:>9}{:>10}  {}\n";
    fmt::print("{:<46}{:>27}{:>10}  {:>24}\n", "", "ms a view", "samples", "error in mm");
    fmt::print(line, "method", "", "image", "block", "median", "10%", "90%", "a ns", "    mean     99%   99.9%");
    for (const bench::Result& result : report.results) {
        fmt::print(line, result.method, name_of(result.interpolation), size_text(result.size), size_text(result.block),
                   time_text(result.ms.median), time_text(result.ms.low), time_text(result.ms.high),
                   fmt::format("{:.1f}", result.samples_per_s / 1e9),
                   fmt::format("{:8.4f}", fmt::join(result.errors.figures_mm(), "")));
    }
}

void print_table(const Engine& engine, const bench::Report& report) {
    if (!report.results.empty()) print_views(engine, report);
    for (const bench::VolumeResult& result : report.volumes) {
        fmt::print(
            "\nA depth volume by {}, {}, over {} gantry angles: median {} ms, and at most {} ms, from {:g} degrees.\n"
            "The worst errors of any one are {:.4f} mm.\n",
            result.method, name_of(result.interpolation), result.angles, time_text(result.ms.median),
            time_text(result.slowest_ms), result.slowest_gantry_deg, fmt::join(result.worst_errors_mm, " / "));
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
        json["results"].push_back({{"method", result.method},
                                   {"interpolation", name_of(result.interpolation)},
                                   {"size", to_json(result.size)},
                                   {"block", to_json(result.block)},
                                   {"ms", to_json(result.ms)},
                                   {"samples_per_s", result.samples_per_s},
                                   {"error_mm", errors_json(result.errors.figures_mm())}});
    }
    for (const bench::VolumeResult& result : report.volumes) {
        json["volumes"].push_back({{"method", result.method},
                                   {"interpolation", name_of(result.interpolation)},
                                   {"angles", result.angles},
                                   {"ms", to_json(result.ms)},
                                   {"slowest_ms", result.slowest_ms},
                                   {"slowest_gantry", result.slowest_gantry_deg},
                                   {"worst_error_mm", errors_json(result.worst_errors_mm)}});
    }
    if (report.call_ms) json["call_ms"] = to_json(*report.call_ms);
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
                     engine.backend().device_name(), size_text(best.block), best.ms.median, size_text(automatic.block),
                     automatic.ms.median));
}

void report_modes(const Engine& engine, const bench::ModeReport& report, bool as_json) {
    Json json = hardware_json(engine);
    std::string table = fmt::format("On {}\n\n{:<32}{:>10}{:>9}{:>9}  textbook kernel\n",
                                    engine.backend().device_name(), "ms", "median", "10%", "90%");
    const auto add_row = [&](const std::string& name, const Spread& ms, const std::string& more) {
        table += fmt::format("{:<32}{:>10}{:>9}{:>9}  {}\n", name, time_text(ms.median), time_text(ms.low),
                             time_text(ms.high), more);
    };
    for (const auto& [look, ms, textbook_ms, gap_levels] : report.pictures) {
        json["modes"].push_back({{"look", look}, {"ms", to_json(ms)}});
        if (textbook_ms)
            json["modes"].back().update({{"textbook_ms", to_json(*textbook_ms)}, {"gap_levels", gap_levels}});
        add_row(look, ms,
                textbook_ms ? fmt::format("{} ms, {:.1f}x as long; {:.1f} colour levels apart",
                                          time_text(textbook_ms->median), textbook_ms->median / ms.median, gap_levels)
                            : "");
    }
    for (const auto& [level_hu, triangles, ms] : report.meshes) {
        json["meshes"].push_back({{"level", level_hu}, {"triangles", triangles}, {"ms", to_json(ms)}});
        add_row(fmt::format("mesh at {:g} HU, {:.1f}M triangles", level_hu, static_cast<double>(triangles) / 1e6), ms,
                "");
    }
    as_json ? print_json(json) : fmt::print("{}", table);
}

void run_bench(const Arguments& arguments) {
    const Settings& settings = arguments.settings;
    settings.request.validate();
    if (settings.request.look.mode != Mode::depth && !arguments.blocks)
        throw UsageError("--mode needs --blocks; --modes times them all");
    const Study study =
        with_progress([&](Progress& progress) { return Study::open(settings.study, settings.machine, progress); });
    const Engine& engine = study.engine();
    tell_about(engine);
    const std::vector<Shot> shots = bench::orbit_workload(engine.volume(), settings.request);
    if (!arguments.export_folder.empty()) bench::export_workload(engine, shots, arguments.export_folder);
    if (arguments.blocks) {
        report_blocks(engine, shots, arguments.json);
        return;
    }
    if (arguments.modes) {
        const auto time = [&](Progress& progress) {
            return bench::time_modes(engine, settings.request, settings.machine, settings.block, progress);
        };
        report_modes(engine, with_progress(time), arguments.json);
        return;
    }
    const bench::Report report = with_progress([&](Progress& progress) {
        return bench::run_suite(
            engine, {settings.request, settings.machine, settings.block, arguments.brief, arguments.volumes}, progress);
    });
    arguments.json ? print_json(report_json(engine, report)) : print_table(engine, report);
}

} // namespace

void add_bench(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = *app.add_subcommand("bench", "Time views and depth volumes of a CT, and measure their error")
                             ->group("Commands");
    CLI::Option* brief =
        command.add_flag("--brief", arguments->brief, "Only the size and interpolation asked for, and no baselines");
    CLI::Option* blocks =
        command.add_flag("--blocks", arguments->blocks, "Time every block shape instead, and print CSV")
            ->excludes(brief);
    CLI::Option* volumes =
        command.add_flag("--volumes", arguments->volumes, "Time depth volumes alone, every 5 degrees of gantry")
            ->excludes(brief, blocks);
    command.add_flag("--modes", arguments->modes, "Time every mode and marching cubes instead")
        ->excludes(brief, blocks, volumes);
    CLI::Option* folder = command
                              .add_option("--export", arguments->export_folder,
                                          "Also save the densities and views there, for other renderers")
                              ->type_name("FOLDER")
                              ->check(CLI::ExistingDirectory.description(""));
    add_input_options(command, arguments->settings);
    add_orbit_options(command, arguments->settings);
    add_json_flag(command, arguments->json);
    blocks->excludes("--block");
    volumes->excludes("--block", "--size", "--pixel", "--stop");
    folder->excludes("--parallel", "--stop");
    command.footer("Examples:\n"
                   "  raydepth bench\n"
                   "  raydepth bench ct/ --brief --size 4096x4096 --json\n"
                   "  raydepth bench ct/ --blocks > blocks.csv");
    command.callback([arguments, &command] {
        refuse_idle_options(command, arguments->settings.request.look);
        run_bench(*arguments);
    });
}

} // namespace raydepth::app
