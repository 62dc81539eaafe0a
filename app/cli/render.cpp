#include "app/cli/render.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "engine/engine.hpp"
#include "io/calibration_file.hpp"
#include "io/maps/maps.hpp"

#include <algorithm>

namespace raydepth::app {
namespace {

namespace fs = std::filesystem;

struct Outcome {
    Engine engine;
    std::vector<Shot> shots;
    Buffer<float> depth_mm;
    Block block{0};
    double casting_ms = 0;
    std::vector<fs::path> files;

    std::span<float> map(std::size_t view) {
        return depth_mm.span().subspan(view * shots[view].pixel_count(), shots[view].pixel_count());
    }
};

void cast_all(const Settings& settings, Outcome& outcome, Progress& progress) {
    const std::span<const Shot> shots = outcome.shots;
    const std::size_t pixels = shots.front().pixel_count();
    // A GPU needs several small views at once to be busy. On the CPU that would only hold up the progress bar.
    const std::size_t batch = outcome.engine.backend_kind() == BackendKind::cuda ? 96 : 1;
    outcome.block = settings.block.value_or(outcome.engine.preferred_block(shots.size()));
    outcome.casting_ms = 0;
    progress.begin("Casting rays", (shots.size() + batch - 1) / batch);
    for (std::size_t first = 0; first < shots.size(); first += batch) {
        const std::span<const Shot> some = shots.subspan(first, std::min(batch, shots.size() - first));
        outcome.casting_ms += outcome.engine.render(
            some, {outcome.block}, outcome.depth_mm.span().subspan(first * pixels, some.size() * pixels));
        progress.advance();
    }
}

Outcome cast_and_write(const Settings& settings, const fs::path& output) {
    ProgressBar bar;
    Outcome outcome{
        Engine::open(settings.input, io::read_calibration(settings.calibration), settings.machine, bar.progress)};
    outcome.shots = settings.request.resolve(outcome.engine.volume());
    outcome.depth_mm = Buffer<float>(outcome.shots.size() * outcome.shots.front().pixel_count());
    try {
        cast_all(settings, outcome, bar.progress);
    } catch (const GpuError& error) {
        if (settings.machine.backend == BackendKind::cuda) throw;
        outcome.engine = outcome.engine.moved_to_cpu(error.what());
        cast_all(settings, outcome, bar.progress);
    }
    bar.progress.begin("Writing", 0);
    outcome.files = io::write_maps(output, {.depth_mm = outcome.depth_mm.span(),
                                            .shots = outcome.shots,
                                            .calibration = outcome.engine.calibration().name(),
                                            .input_options = settings.input.as_options(),
                                            .backend = outcome.engine.describe(outcome.block),
                                            .display = settings.display});
    return outcome;
}

Json report(Outcome& outcome) {
    const Engine& engine = outcome.engine;
    const Shot& first = outcome.shots.front();
    Json views = Json::array();
    for (std::size_t view = 0; view < outcome.shots.size(); ++view) {
        const Shot& shot = outcome.shots[view];
        views.push_back({{"gantry", shot.angles.gantry_deg},
                         {"couch", shot.angles.couch_deg},
                         {"collimator", shot.angles.collimator_deg},
                         {"source_mm", to_json(shot.source_mm())},
                         {"max_depth_mm", std::ranges::max(outcome.map(view))}});
    }
    return {{"files", outcome.files},
            {"mode", "depth"},
            {"units", "mm of water"},
            {"calibration", engine.calibration().name()},
            {"interpolation", name_of(first.interpolation)},
            {"size", to_json(first.size)},
            {"pixel_mm", first.pixel_mm},
            {"position", name_of(first.position)},
            {"isocenter_mm", to_json(first.isocenter_mm)},
            {"sad_mm", first.sad_mm},
            {"parallel", first.parallel},
            {"stop_mm", first.stop_mm ? Json(*first.stop_mm) : Json()},
            {"views", views},
            {"backend", name_of(engine.backend_kind())},
            {"device", engine.backend().device_name()},
            {"block", to_json(outcome.block)},
            {"casting_ms", outcome.casting_ms},
            {"notes", engine.notes()}};
}

} // namespace

void render_to_file(const Settings& settings, const fs::path& output, bool json) {
    settings.request.validate();
    io::check_map_path(output);
    if (std::error_code absent; fs::equivalent(settings.input.location, output, absent)) {
        throw UsageError("{}: the output would replace the input; choose another name", output.string());
    }
    require_memory(settings.request.resolve({}).size() * sizeof(float) * settings.request.size.x *
                   settings.request.size.y);

    Outcome outcome = cast_and_write(settings, output);
    const Engine& engine = outcome.engine;
    tell_about(engine);
    if (json) {
        print_json(report(outcome));
        return;
    }
    const Shot& first = outcome.shots.front();
    const std::size_t count = outcome.shots.size();
    tell(fmt::format(
        "wrote {}{}: {} map{} of {}x{}, in mm of water by the {} calibration; cast in {:.2f} ms on {} ({})",
        outcome.files.front().string(),
        outcome.files.size() > 1 ? " to " + outcome.files.back().filename().string() : "", count, count == 1 ? "" : "s",
        first.size.x, first.size.y, engine.calibration().name(), outcome.casting_ms,
        engine.backend_kind() == BackendKind::cuda ? "the GPU" : "the CPU", engine.backend().device_name()));
}

void add_render(CLI::App& app) {
    struct Arguments {
        Settings settings;
        std::string output;
        bool json = false;
    };
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        *app.add_subcommand("render", "Save a depth map, or a stack of them for a range of angles")->group("Commands");
    command
        .add_option("-o,--output", arguments->output,
                    ".mha .nrrd .nii .nii.gz .tif .npy hold float32 mm; .png is the picture")
        ->type_name("OUT")
        ->required();
    add_input_options(command, arguments->settings)->required();
    add_picture_options(command, arguments->settings, "Image size in pixels (default 1024x1024)");
    add_json_flag(command, arguments->json);
    command.footer("Examples:\n"
                   "  raydepth render phantom -o front.png\n"
                   "  raydepth render ct/ --gantry 90 --stop 0 -o to-isocenter.mha\n"
                   "  raydepth render ct.nii.gz --gantry 0:360:10 --size 512x512 -o arc.npy");
    command.callback([arguments] { render_to_file(arguments->settings, arguments->output, arguments->json); });
}

} // namespace raydepth::app
