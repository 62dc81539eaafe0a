#include "app/cli/render.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/look_options.hpp"
#include "app/cli/option_group.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "app/cli/work.hpp"
#include "engine/measure.hpp"
#include "engine/provenance.hpp"
#include "io/geometry_file.hpp"

#include <algorithm>

namespace raydepth::app {
namespace {

namespace fs = std::filesystem;

struct Outcome {
    std::vector<Shot> shots;
    Buffer<float> pixels;
    Block block{0};
    double casting_ms = 0;
    std::vector<TargetDepth> target_depths;
    std::vector<bool> too_shallow; ///< For each view.
    Change change;
    std::vector<fs::path> files;

    std::span<float> maps(std::size_t first, std::size_t count = 1) {
        return pixels.span().subspan(first * shots[first].pixel_count(), count * shots[first].pixel_count());
    }
};

Outcome cast_all(const Settings& settings, const Study& study, Progress& progress) {
    Outcome outcome{study.shots(settings.request)};
    const std::span<const Shot> shots = outcome.shots;
    outcome.pixels = Buffer<float>(shots.size() * shots.front().pixel_count());
    outcome.block = settings.block.value_or(study.engine().preferred_block(shots.size()));
    const std::size_t batch = study.engine().backend().preferred_batch();
    progress.begin("Casting rays", grid_covering(shots.size(), batch));
    for (std::size_t first = 0; first < shots.size(); first += batch) {
        const std::size_t count = std::min(batch, shots.size() - first);
        outcome.casting_ms +=
            measure_maps(study, shots.subspan(first, count), {outcome.block}, outcome.maps(first, count));
        progress.advance();
    }
    for (const Shot& shot : shots) outcome.too_shallow.push_back(reads_too_shallow(study, shot));
    if (study.target()) outcome.target_depths = measure_target(study, shots, progress);
    for (std::size_t view = 0; study.compares() && view < shots.size(); ++view)
        outcome.change = outcome.change + change_in_map(study, shots[view], outcome.maps(view));
    return outcome;
}

std::vector<fs::path> write(const Settings& settings, const Study& study, const Outcome& outcome,
                            const fs::path& output) {
    const io::Provenance about =
        provenance_of(study, size_text(outcome.block), settings.request.look, study.outlined());
    return io::write_maps(output, {outcome.pixels.span(), outcome.shots, about, settings.display,
                                   [&](const Shot& shot) { return outlines_of(study, study.outlined(), shot); }});
}

Json report(const Study& study, Outcome& outcome) {
    const Shot& first = outcome.shots.front();
    Json views = Json::array();
    for (std::size_t view = 0; view < outcome.shots.size(); ++view) {
        const Shot& shot = outcome.shots[view];
        views.push_back({{"gantry", shot.angles.gantry_deg},
                         {"couch", shot.angles.couch_deg},
                         {"collimator", shot.angles.collimator_deg}});
        views.back().update(io::to_json(camera_of(shot)));
        const bool is_depth = shot.look.mode == Mode::depth;
        if (is_measure(shot.look.quantity()))
            views.back()[is_depth ? "max_depth_mm" : "max"] = stats_of(outcome.maps(view)).max_mm;
        if (is_depth && study.is_plain(shot.look)) views.back()["through_scan_edge"] = bool{outcome.too_shallow[view]};
        if (study.target()) views.back()["target"] = to_json(outcome.target_depths[view]);
    }
    Json more{{"files", outcome.files},
              {"mode", name_of(first.look.mode)},
              {"quantity", meaning_of(study.quantity(first.look))},
              {"to", name_of(study.request().depth_to)},
              {"size", to_json(first.size)},
              {"pixel_mm", first.pixel_mm},
              {"stop_mm", first.stop_mm ? Json(*first.stop_mm) : Json()},
              {"views", views},
              {"block", to_json(outcome.block)},
              {"casting_ms", outcome.casting_ms}};
    if (first.look.mode == Mode::drr) more["energy_kev"] = first.look.energy_kev;
    if (first.look.mode == Mode::volume) more["transfer"] = transfer_text(first.look.transfer());
    if (first.look.mode == Mode::surface) more["level"] = first.look.level_hu;
    if (study.compares()) more["change"] = to_json(outcome.change);
    return report_on(study, first, more);
}

void tell_outcome(const Study& study, const Outcome& outcome) {
    const std::size_t count = outcome.shots.size();
    tell(fmt::format("wrote {}{}: {} image{} of {}, {}", outcome.files.front().string(),
                     outcome.files.size() > 1 ? " to " + outcome.files.back().filename().string() : "", count,
                     count == 1 ? "" : "s", size_text(outcome.shots.front().size),
                     how_made(study, outcome.casting_ms, outcome.shots.front().look)));
    if (study.compares()) tell(describe(outcome.change, "rays"));
    if (const std::optional<Structure>& target = study.target()) {
        for (std::size_t view = 0; view < count; ++view) {
            tell(fmt::format("{} from gantry {:g}, couch {:g}: {}", target->name, outcome.shots[view].angles.gantry_deg,
                             outcome.shots[view].angles.couch_deg, describe(outcome.target_depths[view])));
        }
    }
}

struct Arguments : SavingArguments {
    std::string geometry;
};

/// Those that the viewer does not have.
void add_render_options(CLI::App& command, Arguments& arguments) {
    Settings& settings = arguments.settings;
    Group image(command, "Image");
    image.text("--detector", "X,Y,SKEW,DOWN",
               "The image's centre in mm right of and above the axis, and a row's step in columns (default 0,0,0,-1)",
               [&](const std::string& text) {
                   const std::vector<double> figures = io::parse_numbers(text, 4, ",", "--detector", "25,0,0,-1");
                   settings.request.detector = {{figures[0], figures[1]}, {figures[2], figures[3]}};
               });
    image
        .word("--geometry", "FILE", "The views, as 3x4 projection matrices or as the vectors that --json gives",
              arguments.geometry)
        ->excludes("--gantry", "--couch", "--collimator", "--view", "--sad", "--parallel", "--pixel", "--detector");
    Group(command, "Picture")
        .texts("--outline", "NAME|MASK", "Draw this structure too",
               [&](const std::vector<std::string>& names) { settings.study.outlines = names; });
}

void take_geometry(Arguments& arguments, bool has_size) {
    io::GeometryFile file = io::read_geometry(arguments.geometry);
    ShotRequest& request = arguments.settings.request;
    request.geometries = std::move(file.views);
    if (!request.isocenter_mm) request.isocenter_mm = file.isocenter_mm;
    if (!has_size) request.size = file.size.value_or(request.size);
}

} // namespace

void render_to_file(Settings settings, const fs::path& output, bool json) {
    settings.validate();
    settings.request.look = io::look_to_save(settings.request.look, output);
    io::check_map_path(output, settings.request.look.quantity());
    settings.study.refuse_to_replace(output);
    const ShotRequest& request = settings.request;
    require_memory(request.view_count() * sizeof(float) * request.size.x * request.size.y);

    Outcome outcome;
    const Study study = work_on_study(settings, [&](const Study& opened, Progress& progress) {
        outcome = cast_all(settings, opened, progress);
        progress.begin("Writing", 0);
        outcome.files = write(settings, opened, outcome, output);
    });
    if (const auto shallow = std::count(outcome.too_shallow.begin(), outcome.too_shallow.end(), true); shallow > 0) {
        tell(fmt::format(
            "{}some rays enter the patient through the scan's edge, and read too shallow; a .png shows them hatched",
            outcome.shots.size() > 1 ? fmt::format("in {} of the views, ", shallow) : ""));
    }
    json ? print_json(report(study, outcome)) : tell_outcome(study, outcome);
}

void add_render(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        add_saving_command(app, "render", "Save an image, or a stack of them for several views",
                           ".mha .nrrd .nii .nii.gz .tif .npy hold float32 values; .png is the picture", *arguments);
    add_picture_options(command, arguments->settings, false);
    add_render_options(command, *arguments);
    add_json_flag(command, arguments->json);
    command.footer("Examples:\n"
                   "  raydepth render phantom -o front.png\n"
                   "  raydepth render ct/ --gantry 90 --stop 0 -o to-isocenter.mha\n"
                   "  raydepth render ct.nii.gz --gantry 0:360:10 --size 512x512 -o arc.npy\n"
                   "  raydepth render ct/ --mode volume --preset vessels --crop :,:120,: -o heart.png\n"
                   "  raydepth render ct/ --mode drr --geometry matrices.json --size 976x976 -o drr.tif\n"
                   "  raydepth render ct/ --beam 1 --structure CTV --to distal -o range.png\n"
                   "  raydepth render ct/ --beam 1 --stop 0 --compare week3/ -o change.png");
    command.callback([arguments, &command] {
        refuse_idle_options(command, arguments->settings.request.look);
        if (!arguments->geometry.empty()) take_geometry(*arguments, command.count("--size") > 0);
        render_to_file(arguments->settings, arguments->output, arguments->json);
    });
}

} // namespace raydepth::app
