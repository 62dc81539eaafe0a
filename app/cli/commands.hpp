#pragma once

#include <CLI/CLI.hpp>

namespace raydepth::app {

// Each adds a command's options, and a callback that runs it.
void add_view(CLI::App& app);
void add_render(CLI::App& app);
void add_depth_volume(CLI::App& app);
void add_angles(CLI::App& app);
void add_surface(CLI::App& app);
void add_info(CLI::App& app);
void add_devices(CLI::App& app);
void add_bench(CLI::App& app);

} // namespace raydepth::app
