#pragma once

#include "core/crop.hpp"
#include "core/display.hpp"

#include <CLI/CLI.hpp>

#include <optional>

namespace raydepth::app {

/// --mode, and the options of each mode.
void add_look_options(CLI::App& command, Look& look);
void add_display_options(CLI::App& command, Display& display);
void add_crop_option(CLI::App& command, std::optional<Crop>& crop);

/// Throws UsageError if the command was given an option that its mode would ignore.
void refuse_idle_options(const CLI::App& command, const Look& look);

} // namespace raydepth::app
