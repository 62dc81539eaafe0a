#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "app/cli/study_options.hpp"
#include "core/annotations.hpp"
#include "core/value_range.hpp"
#include "io/calibration_file.hpp"
#include "io/text.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace raydepth::app {
namespace {

using io::to_json;

double cubic_cm(const Structure& structure, const Grid& grid) {
    return static_cast<double>(structure.mask->voxel_count()) * std::abs(glm::determinant(grid.steps_mm)) / 1000;
}

Json to_json(const Beam& beam) {
    Json json{
        {"id", beam.id}, {"name", beam.name}, {"plan", beam.plan}, {"is_ion", beam.is_ion}, {"treats", beam.treats}};
    if (!beam.problem.empty()) json["problem"] = beam.problem;
    if (beam.sad_mm) json["sad_mm"] = *beam.sad_mm;
    if (beam.position) json["position"] = name_of(*beam.position);
    for (const auto& [angles, isocenter_mm] : beam.poses) {
        json["poses"].push_back({{"gantry", angles.gantry_deg},
                                 {"couch", angles.couch_deg},
                                 {"collimator", angles.collimator_deg},
                                 {"isocenter_mm", io::to_json(isocenter_mm)}});
    }
    json["notes"] = beam.notes;
    return json;
}

Json to_json(const Structure& structure, const Grid& grid) {
    if (!structure.problem.empty()) return {{"name", structure.id}, {"problem", structure.problem}};
    return {{"name", structure.id},
            {"kind", structure.kind},
            {"voxels", structure.mask->voxel_count()},
            {"volume_cm3", cubic_cm(structure, grid)},
            {"centre_mm", io::to_json(grid.patient_from_index(structure.mask->centre()))}};
}

void print_text(const Volume& volume, const ValueRange& values, const Calibration& calibration, const Records& records,
                const std::vector<std::string>& notes) {
    const Grid& grid = volume.grid;
    const auto line = [](const char* name, const std::string& value) {
        fmt::print("{:<13}{}\n", name, io::printable(value));
    };
    const auto triple = [](const glm::dvec3& value, const char* between) {
        return fmt::format("{1:.6g}{0}{2:.6g}{0}{3:.6g} mm", between, value.x + 0.0, value.y + 0.0, value.z + 0.0);
    };
    const auto letters = [&](int axis) { return direction_letters(glm::normalize(grid.steps_mm[axis])); };
    line("Format", volume.format);
    line("Size", fmt::format("{} x {} x {} voxels", grid.size.x, grid.size.y, grid.size.z));
    line("Spacing", triple(grid.spacing_mm(), " x "));
    line("Extent", triple(grid.spacing_mm() * glm::dvec3(grid.size), " x "));
    line("Axes",
         fmt::format("towards {}, {}, {}{}", letters(0), letters(1), letters(2),
                     grid.tilt_deg() < 0.05 ? "" : fmt::format("; slices tilted by {:.1f} degrees", grid.tilt_deg())));
    line("First voxel", triple(grid.origin_mm, ", "));
    line("Centre", triple(grid.centre_mm(), ", "));
    line("Position", name_of(volume.position));
    line("Values", fmt::format("{:g} to {:g}{}", values.lowest, values.highest,
                               !volume.not_hu && !calibration.is_identity() ? " HU" : ""));
    line("Calibration", calibration.name());
    for (const Beam& beam : records.beams) line("Beam", fmt::format("{}, {}", beam.id, beam.summary()));
    for (const Structure& structure : records.structures) {
        line("Structure", structure.problem.empty()
                              ? fmt::format("{}: {:.4g} cm3", structure.id, cubic_cm(structure, grid))
                              : fmt::format("{}: {}", structure.id, structure.problem));
    }
    for (const std::string& note : notes) line("Note", note);
}

void show_info(const StudyRequest& study, bool json) {
    const Calibration calibration = io::read_calibration(study.calibration.value_or(built_in_calibrations.front()));
    const Volume volume = [&] {
        ProgressBar bar;
        return io::read_volume(study.input, bar.progress);
    }();
    const ValueRange values = value_range(volume);
    std::vector<std::string> notes = survey(volume, values, calibration);
    if (volume.not_hu) notes.push_back("the values are not HU: " + volume.not_hu->reason);
    const Records records = Records::read(study.input, volume, study.plan, study.structure_set);
    notes.insert(notes.end(), records.notes.begin(), records.notes.end());
    if (!json) {
        print_text(volume, values, calibration, records, notes);
        return;
    }
    const Grid& grid = volume.grid;
    Json beams = Json::array(), structures = Json::array();
    for (const Beam& beam : records.beams) beams.push_back(to_json(beam));
    for (const Structure& structure : records.structures) structures.push_back(to_json(structure, grid));
    print_json({{"format", volume.format},
                {"size", to_json(grid.size)},
                {"spacing_mm", to_json(grid.spacing_mm())},
                {"origin_mm", to_json(grid.origin_mm)},
                {"steps_mm", {to_json(grid.steps_mm[0]), to_json(grid.steps_mm[1]), to_json(grid.steps_mm[2])}},
                {"centre_mm", to_json(grid.centre_mm())},
                {"tilt_deg", grid.tilt_deg()},
                {"position", name_of(volume.position)},
                {"value_range", {values.lowest, values.highest}},
                {"is_hu", !volume.not_hu},
                {"calibration", calibration.name()},
                {"saturated_voxels", values.saturated},
                {"voxels_below_table", count_below_table(volume, values, calibration)},
                {"voxels_above_table", count_above_table(volume, values, calibration)},
                {"beams", beams},
                {"structures", structures},
                {"notes", notes}});
}

} // namespace

void add_info(CLI::App& app) {
    const auto settings = std::make_shared<Settings>();
    const auto json = std::make_shared<bool>();
    CLI::App& command =
        *app.add_subcommand("info", "Describe a CT: its grid and values, and the beams and structures beside it")
             ->group("Commands");
    add_input_options(command, *settings)->required();
    add_record_options(command, settings->study);
    add_json_flag(command, *json);
    command.footer("Examples:\n  raydepth info ct/\n  raydepth info study.zip --series 3 --json");
    command.callback([settings, json] { show_info(settings->study, *json); });
}

} // namespace raydepth::app
