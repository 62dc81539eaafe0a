#pragma once

#include "app/settings.hpp"
#include "core/angle_map.hpp"

#include <CLI/CLI.hpp>

namespace raydepth::app {

// Each option is declared once, so that it is spelt the same wherever it applies. `settings` must outlive `command`.

/// Returns the INPUT argument.
CLI::Option* add_input_options(CLI::App& command, Settings& settings);

/// What a command that saves a result is given.
struct SavingArguments {
    Settings settings;
    std::string output;
    bool json = false;
};

/// A command with its INPUT, the input options, and an OUT in one of `formats`.
CLI::App& add_saving_command(CLI::App& app, const std::string& name, const std::string& purpose,
                             const std::string& formats, SavingArguments& arguments);

/// The beam, plan, comparison, image, picture and machine options.
void add_picture_options(CLI::App& command, Settings& settings, bool for_viewer);

/// Those of them that make sense where rays end at voxels.
void add_voxel_options(CLI::App& command, Settings& settings, bool for_one_direction);

/// Those of them that make sense where the angles are given, and no picture is drawn.
void add_orbit_options(CLI::App& command, Settings& settings);

void add_backend_options(CLI::App& command, Machine& machine);
void add_statistic_option(CLI::App& command, Statistic& statistic);
void add_json_flag(CLI::App& command, bool& json);

} // namespace raydepth::app
