#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "app/cli/work.hpp"
#include "core/stopwatch.hpp"
#include "engine/measure.hpp"
#include "engine/provenance.hpp"

#include <map>

namespace raydepth::app {
namespace {

struct Arguments : SavingArguments {
    Statistic statistic = Statistic::mean;
};

void tell_about_masks(const AngleMap& map) {
    std::map<std::string, int> reasons;
    for (const TargetDepth& depth : map.depths) ++reasons[depth.why_masked];
    const int clear = reasons[""];
    reasons.erase("");
    for (const auto& [reason, count] : reasons)
        tell(fmt::format("{} of {} directions are masked, as {}", count, map.depths.size(), reason));
    if (clear == 0) tell("if the object really ends where the scan does, add --ignore-scan-edge");
}

Json directions_of(const AngleMap& map) {
    Json directions = Json::array();
    for (std::size_t cell = 0; cell < map.depths.size(); ++cell) {
        directions.push_back({{"gantry", map.angles_of(cell).gantry_deg}, {"couch", map.angles_of(cell).couch_deg}});
        directions.back().update(to_json(map.depths[cell]));
    }
    return directions;
}

void save_angles(const Arguments& arguments) {
    Settings settings = arguments.settings;
    settings.study.any_beam_will_do = true;
    ShotRequest& request = settings.request;
    if (!request.has_angle()) request.couch_deg = usual_couch_deg();
    if (request.gantry_deg.empty()) request.gantry_deg = usual_gantry_deg();
    settings.validate();
    io::check_angles_path(arguments.output);
    settings.study.refuse_to_replace(arguments.output);

    AngleMap map;
    Shot beam;
    double ms = 0;
    const Study study = work_on_study(settings, [&](const Study& opened, Progress& progress) {
        beam = opened.shots(request).front();
        if (request.couch_deg.empty()) request.couch_deg = {beam.angles.couch_deg};
        const Stopwatch watch;
        map = measure_angles(opened, beam, request.gantry_deg, request.couch_deg, progress);
        ms = watch.elapsed_ms();
        io::write_angles(arguments.output, map, arguments.statistic, beam, provenance_of(opened, ""));
    });
    tell_about_masks(map);
    if (arguments.json) {
        print_json(report_on(study, beam,
                             {{"files", {arguments.output}}, {"directions", directions_of(map)}, {"casting_ms", ms}}));
        return;
    }
    tell(fmt::format("wrote {}: {} to {} from {} x {} directions, {}", arguments.output,
                     map.is_difference ? "change in depth" : "depth", map.target, map.gantry_deg.size(),
                     map.couch_deg.size(), how_made(study, ms)));
}

} // namespace

void add_angles(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        add_saving_command(app, "angles", "Save the depth of a structure or the isocenter over gantry and couch angles",
                           ".csv has a row for each direction; .png is the heat map", *arguments);
    add_voxel_options(command, arguments->settings, false);
    add_statistic_option(command, arguments->statistic);
    add_json_flag(command, arguments->json);
    command.footer("With no angles it takes --gantry 0:360:5 --couch -90:91:10; with --gantry alone, the beam's couch "
                   "angle or 0.\n\n"
                   "Examples:\n"
                   "  raydepth angles ct/ --beam 1 --structure CTV -o ctv.csv\n"
                   "  raydepth angles ct/ --isocenter 0,-170,0 --gantry 0:360:1 -o isocenter.csv\n"
                   "  raydepth angles ct/ --structure CTV --compare week3/ --show max -o change.png");
    command.callback([arguments] { save_angles(*arguments); });
}

} // namespace raydepth::app
