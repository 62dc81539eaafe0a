#include "app/cli/render.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "app/cli/work.hpp"
#include "engine/measure.hpp"
#include "engine/provenance.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace raydepth::app {
namespace {

namespace fs = std::filesystem;

struct Outcome {
    std::vector<Shot> shots;
    Buffer<float> depth_mm;
    Block block{0};
    double casting_ms = 0;
    std::vector<TargetDepth> target_depths;
    Change change;
    std::vector<fs::path> files;

    std::span<float> maps(std::size_t first, std::size_t count = 1) {
        return depth_mm.span().subspan(first * shots[first].pixel_count(), count * shots[first].pixel_count());
    }
};

Outcome cast_all(const Settings& settings, const Study& study, Progress& progress) {
    Outcome outcome{study.shots(settings.request)};
    const std::span<const Shot> shots = outcome.shots;
    outcome.depth_mm = Buffer<float>(shots.size() * shots.front().pixel_count());
    outcome.block = settings.block.value_or(study.engine().preferred_block(shots.size()));
    const std::size_t batch = study.engine().backend().preferred_batch();
    progress.begin("Casting rays", grid_covering(shots.size(), batch));
    for (std::size_t first = 0; first < shots.size(); first += batch) {
        const std::size_t count = std::min(batch, shots.size() - first);
        outcome.casting_ms +=
            measure_maps(study, shots.subspan(first, count), {outcome.block}, outcome.maps(first, count));
        progress.advance();
    }
    if (study.target()) outcome.target_depths = measure_target(study, shots, progress);
    for (std::size_t view = 0; study.compares() && view < shots.size(); ++view)
        outcome.change = outcome.change + change_in_map(study, shots[view], outcome.maps(view));
    return outcome;
}

std::vector<fs::path> write(const Settings& settings, const Study& study, const Outcome& outcome,
                            const fs::path& output) {
    std::vector<Structure> outlined;
    if (const std::optional<Structure>& target = study.target()) outlined.push_back(*target);
    return io::write_maps(output,
                          {outcome.depth_mm.span(), outcome.shots, provenance_of(study, size_text(outcome.block)),
                           settings.display, [&](const Shot& shot) { return outlines_of(study, outlined, shot); }});
}

/// Whether some of a plain map's rays enter through the scan's edge.
bool reads_too_shallow(const Study& study, const Shot& shot) {
    const glm::vec2 size = shot.size;
    const auto is_in_view = [&](const Stroke& stroke) {
        const glm::vec2 low = glm::min(stroke.from, stroke.to), high = glm::max(stroke.from, stroke.to);
        return low.x < size.x && low.y < size.y && high.x > 0 && high.y > 0;
    };
    return study.is_plain() && std::ranges::any_of(scan_edge_outline(study, shot).strokes, is_in_view);
}

Json report(const Study& study, Outcome& outcome) {
    const Shot& first = outcome.shots.front();
    Json views = Json::array();
    for (std::size_t view = 0; view < outcome.shots.size(); ++view) {
        const Shot& shot = outcome.shots[view];
        views.push_back({{"gantry", shot.angles.gantry_deg},
                         {"couch", shot.angles.couch_deg},
                         {"collimator", shot.angles.collimator_deg},
                         {"source_mm", to_json(shot.source_mm())},
                         {"max_depth_mm", stats_of(outcome.maps(view)).max_mm}});
        if (study.is_plain()) views.back()["through_scan_edge"] = reads_too_shallow(study, shot);
        if (study.target()) views.back()["target"] = to_json(outcome.target_depths[view]);
    }
    Json more{{"files", outcome.files},
              {"mode", "depth"},
              {"to", name_of(study.request().depth_to)},
              {"size", to_json(first.size)},
              {"pixel_mm", first.pixel_mm},
              {"stop_mm", first.stop_mm ? Json(*first.stop_mm) : Json()},
              {"views", views},
              {"block", to_json(outcome.block)},
              {"casting_ms", outcome.casting_ms}};
    if (study.compares()) more["change"] = to_json(outcome.change);
    return report_on(study, first, more);
}

void tell_outcome(const Study& study, const Outcome& outcome) {
    const std::size_t count = outcome.shots.size();
    tell(fmt::format("wrote {}{}: {} map{} of {}, {}", outcome.files.front().string(),
                     outcome.files.size() > 1 ? " to " + outcome.files.back().filename().string() : "", count,
                     count == 1 ? "" : "s", size_text(outcome.shots.front().size),
                     how_made(study, outcome.casting_ms)));
    if (study.compares()) tell(describe(outcome.change, "rays"));
    if (const std::optional<Structure>& target = study.target()) {
        for (std::size_t view = 0; view < count; ++view) {
            tell(fmt::format("{} from gantry {:g}, couch {:g}: {}", target->name, outcome.shots[view].angles.gantry_deg,
                             outcome.shots[view].angles.couch_deg, describe(outcome.target_depths[view])));
        }
    }
}

} // namespace

void render_to_file(const Settings& settings, const fs::path& output, bool json) {
    settings.validate();
    io::check_map_path(output);
    refuse_to_replace_input(settings, output);
    const ShotRequest& request = settings.request;
    require_memory(request.view_count() * sizeof(float) * request.size.x * request.size.y);

    Outcome outcome;
    const Study study = work_on_study(settings, [&](const Study& opened, Progress& progress) {
        outcome = cast_all(settings, opened, progress);
        progress.begin("Writing", 0);
        outcome.files = write(settings, opened, outcome, output);
    });
    const auto shallow =
        std::ranges::count_if(outcome.shots, [&](const Shot& shot) { return reads_too_shallow(study, shot); });
    if (shallow > 0) {
        tell(fmt::format(
            "{}some rays enter the patient through the scan's edge, and read too shallow; a .png shows them hatched",
            outcome.shots.size() > 1 ? fmt::format("in {} of the views, ", shallow) : ""));
    }
    json ? print_json(report(study, outcome)) : tell_outcome(study, outcome);
}

void add_render(CLI::App& app) {
    const auto arguments = std::make_shared<SavingArguments>();
    CLI::App& command =
        add_saving_command(app, "render", "Save a depth map, or a stack of them for a range of angles",
                           ".mha .nrrd .nii .nii.gz .tif .npy hold float32 mm; .png is the picture", *arguments);
    add_picture_options(command, arguments->settings, false);
    add_json_flag(command, arguments->json);
    command.footer("Examples:\n"
                   "  raydepth render phantom -o front.png\n"
                   "  raydepth render ct/ --gantry 90 --stop 0 -o to-isocenter.mha\n"
                   "  raydepth render ct.nii.gz --gantry 0:360:10 --size 512x512 -o arc.npy\n"
                   "  raydepth render ct/ --beam 1 --structure CTV --to distal -o range.png\n"
                   "  raydepth render ct/ --beam 1 --stop 0 --compare week3/ -o change.png");
    command.callback([arguments] { render_to_file(arguments->settings, arguments->output, arguments->json); });
}

} // namespace raydepth::app
