#pragma once

#include "app/settings.hpp"

#include <filesystem>

namespace raydepth::app {

/// Casts the maps that `settings` describes, writes them to `output`, and reports what it did.
void render_to_file(Settings settings, const std::filesystem::path& output, bool json);

} // namespace raydepth::app
