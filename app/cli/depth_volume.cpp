#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "app/cli/work.hpp"
#include "engine/measure.hpp"
#include "engine/provenance.hpp"

namespace raydepth::app {
namespace {

struct Outcome {
    Shot shot;
    std::optional<VoxelBlock> block; ///< None for the sweep.
    double casting_ms = 0;
    Change change;
    std::optional<TargetDepth> target_depth;
};

void require_one_direction(const Settings& settings) {
    const ShotRequest& request = settings.request;
    if (!request.has_angle() && !request.side && settings.study.plan.empty() && settings.study.beam.empty())
        throw UsageError("depth-volume needs a direction: --gantry, --view, or a plan's --beam");
    if (request.view_count() > 1) throw UsageError("depth-volume takes one direction; `raydepth angles` takes a range");
}

Outcome cast_and_write(const SavingArguments& arguments, const Study& study, Progress& progress) {
    const Grid& grid = study.grid();
    io::check_volume_path(arguments.output, grid);
    const std::vector<Shot> shots = study.shots(arguments.settings.request);
    if (shots.size() > 1) throw Error("the beam is an arc, and a depth volume is for one direction; add --gantry");
    Outcome outcome{shots.front()};
    const VoxelBlock block = arguments.settings.voxel_block.value_or(study.engine().backend().preferred_voxel_block());
    if (!study.engine().sweeps(outcome.shot, grid)) outcome.block = block;

    Buffer<float> depth_mm(grid.voxel_count());
    outcome.casting_ms = measure_grid(study, outcome.shot, grid, block, depth_mm.span(), progress);
    if (study.compares()) outcome.change = change_in_volume(study, depth_mm.span());
    if (study.target()) outcome.target_depth = measure_target(study, shots, progress).front();
    progress.begin("Writing", 0);
    io::write_volume(arguments.output, depth_mm.span(), grid, outcome.shot,
                     provenance_of(study, outcome.block ? size_text(block) : ""));
    return outcome;
}

void save_depth_volume(const SavingArguments& arguments) {
    arguments.settings.validate();
    require_one_direction(arguments.settings);
    io::check_volume_path(arguments.output);
    arguments.settings.study.refuse_to_replace(arguments.output);
    Outcome outcome;
    const Study study = work_on_study(arguments.settings, [&](const Study& opened, Progress& progress) {
        outcome = cast_and_write(arguments, opened, progress);
    });
    if (arguments.settings.voxel_block && !outcome.block)
        tell("the sweep has blocks of its own; --block counts with --interpolation nearest");
    const Shot& shot = outcome.shot;
    const double shallow_share = study.compares() ? 0 : share_through_edge(study, shot);
    if (shallow_share > 0) {
        tell(fmt::format(
            "about {:.2g}% of the patient's voxels are reached through the scan's edge, and read too shallow",
            std::min(100 * shallow_share, 99.0)));
    }
    if (!arguments.json) {
        tell(fmt::format("wrote {}: {} voxels, {}", arguments.output, size_text(study.grid().size),
                         how_made(study, outcome.casting_ms)));
        if (study.compares()) tell(describe(outcome.change, "voxels"));
        if (const std::optional<Structure>& target = study.target(); target && outcome.target_depth)
            tell(fmt::format("{}: {}", target->name, describe(*outcome.target_depth)));
        return;
    }
    Json more{{"files", {arguments.output}},
              {"size", to_json(study.grid().size)},
              {"gantry", shot.angles.gantry_deg},
              {"couch", shot.angles.couch_deg},
              {"source_mm", to_json(shot.source_mm())},
              {"method", outcome.block ? "a ray to each voxel" : "sweep"},
              {"block", outcome.block ? to_json(*outcome.block) : Json()},
              {"casting_ms", outcome.casting_ms}};
    if (study.compares()) {
        more["change"] = to_json(outcome.change);
    } else {
        more["share_through_scan_edge"] = shallow_share;
    }
    if (outcome.target_depth) more["target"] = to_json(*outcome.target_depth);
    print_json(report_on(study, shot, more));
}

} // namespace

void add_depth_volume(CLI::App& app) {
    const auto arguments = std::make_shared<SavingArguments>();
    CLI::App& command =
        add_saving_command(app, "depth-volume", "Save the depth from the source to every voxel, on the CT's own grid",
                           ".nrrd .mha .nii .nii.gz overlay on the CT; .tif .npy hold the values", *arguments);
    add_voxel_options(command, arguments->settings, true);
    add_json_flag(command, arguments->json);
    command.footer("Examples:\n"
                   "  raydepth depth-volume ct/ --gantry 90 -o depth.nrrd\n"
                   "  raydepth depth-volume ct/ --beam 1 --body BODY -o beam1.nii.gz\n"
                   "  raydepth depth-volume ct/ --beam 1 --shift 0,0,3 -o set-up-error.mha");
    command.callback([arguments] { save_depth_volume(*arguments); });
}

} // namespace raydepth::app
