#pragma once

#include "app/settings.hpp"

#include <CLI/CLI.hpp>

namespace raydepth::app {

// Each option is declared once, so that it is spelt the same wherever it applies. `settings` must outlive `command`.

/// Returns the INPUT argument.
CLI::Option* add_input_options(CLI::App& command, Settings& settings);

/// The beam, image, picture and machine options.
void add_picture_options(CLI::App& command, Settings& settings, const std::string& size_help);

/// Those of them that make sense where the angles are given, and no picture is drawn.
void add_orbit_options(CLI::App& command, Settings& settings);

void add_json_flag(CLI::App& command, bool& json);

} // namespace raydepth::app
