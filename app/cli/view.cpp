#include "app/cli/commands.hpp"
#include "app/cli/look_options.hpp"
#include "app/cli/option_group.hpp"
#include "app/cli/options.hpp"
#include "app/cli/render.hpp"
#include "app/cli/report.hpp"
#include "app/viewer/viewer.hpp"
#include "io/maps/maps.hpp"
#include "io/output_file.hpp"
#include "io/text.hpp"

#include <filesystem>

namespace raydepth::app {
namespace {

namespace fs = std::filesystem;

void save_picture_instead(const Settings& settings, const NoDisplay& problem) {
    tell(fmt::format("{}, so the picture is saved instead", problem.what()));
    io::write_under_new_name({".png"}, [&](const fs::path& picture) { render_to_file(settings, picture, false); });
}

void print_times(const DragTimes& times) {
    print_json({{"path", times.path},
                {"picture", to_json(times.picture)},
                {"rays", to_json(times.rays)},
                {"casting_ms", to_json(times.casting_ms)},
                {"upload_ms", to_json(times.upload_ms)},
                {"whole_ms", to_json(times.whole_ms)}});
}

void view(const Settings& settings, const ViewerOptions& options) {
    settings.validate();
    if (settings.request.view_count() > 1) {
        throw UsageError("the viewer takes one angle; `raydepth render` takes a range");
    }
    if (!options.screenshot.empty()) {
        if (!io::has_extension(options.screenshot, ".png")) throw UsageError("--screenshot must end in .png");
        io::check_map_path(options.screenshot);
    }
    try {
        run_viewer(settings, options);
    } catch (const NoDisplay& problem) {
        if (!options.screenshot.empty())
            throw Error("{}, and --screenshot needs a window; `raydepth render` does not", problem.what());
        if (options.report_times)
            throw Error("{}, and --time-frames needs a window; `raydepth bench` does not", problem.what());
        save_picture_instead(settings, problem);
    }
}

} // namespace

void add_view(CLI::App& app) {
    const auto settings = std::make_shared<Settings>();
    const auto options = std::make_shared<ViewerOptions>();
    options->warn = tell;
    add_input_options(app, *settings);
    add_picture_options(app, *settings, true);
    app.add_option("--screenshot", options->screenshot,
                   "Save the whole window once the first full frame is drawn, and exit")
        ->type_name("FILE.png")
        ->group("Viewer");
    app.add_flag_callback(
           "--time-frames", [options] { options->report_times = print_times; },
           "Turn the view for 120 frames, print their times as JSON, and exit")
        ->excludes("--screenshot")
        ->group("Viewer");
    Group(app, "Viewer").choice<Pane>("--maximise", "Start with this view alone", options->maximised);
    app.add_flag("--no-interop{false}", options->interop, "Copy CUDA's frames through the host, to see what that costs")
        ->group("Viewer");
    app.footer("Examples:\n"
               "  raydepth                        orbit the built-in chest phantom\n"
               "  raydepth ct/ --gantry 90        open a DICOM folder, seen from gantry 90\n"
               "  raydepth render ct/ -o map.mha  save the map with no window");

    // The viewer's options would be silently lost in front of a command.
    app.parse_complete_callback([&app] {
        if (!app.get_subcommands().empty() && !app.parse_order().empty()) {
            throw UsageError("put the input and options after '{}'", app.get_subcommands().front()->get_name());
        }
    });
    app.final_callback([&app, settings, options] {
        if (!app.get_subcommands().empty()) return;
        if (app.count("--size") > 0) options->window_size = settings->request.size;
        refuse_idle_options(app, settings->request.look);
        view(*settings, *options);
    });
}

} // namespace raydepth::app
