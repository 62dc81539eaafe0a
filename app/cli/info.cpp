#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "core/annotations.hpp"
#include "core/value_range.hpp"
#include "io/calibration_file.hpp"
#include "io/text.hpp"

#include <glm/geometric.hpp>

namespace raydepth::app {
namespace {

void print_text(const Volume& volume, const ValueRange& values, const Calibration& calibration,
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
    for (const std::string& note : notes) line("Note", note);
}

void show_info(const Settings& settings, bool json) {
    const Calibration calibration = io::read_calibration(settings.calibration);
    const Volume volume = [&] {
        ProgressBar bar;
        return io::read_volume(settings.input, bar.progress);
    }();
    const ValueRange values = value_range(volume);
    std::vector<std::string> notes = survey(volume, values, calibration);
    if (volume.not_hu) notes.push_back("the values are not HU: " + volume.not_hu->reason);
    if (!json) {
        print_text(volume, values, calibration, notes);
        return;
    }
    const Grid& grid = volume.grid;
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
                {"notes", notes}});
}

} // namespace

void add_info(CLI::App& app) {
    const auto settings = std::make_shared<Settings>();
    const auto json = std::make_shared<bool>();
    CLI::App& command = *app.add_subcommand("info", "Describe a CT: its grid, position and values")->group("Commands");
    add_input_options(command, *settings)->required();
    add_json_flag(command, *json);
    command.footer("Examples:\n  raydepth info ct/\n  raydepth info study.zip --series 3 --json");
    command.callback([settings, json] { show_info(*settings, *json); });
}

} // namespace raydepth::app
