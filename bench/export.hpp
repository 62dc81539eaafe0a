#pragma once

#include "engine/engine.hpp"

#include <filesystem>
#include <span>

namespace raydepth::bench {

/// Writes all that another renderer needs to cast the same rays and be checked: `density.raw`, in float32 with x
/// fastest, and `workload.json`, with its grid, the views, and some exact pixels of each.
void export_workload(const Engine& engine, std::span<const Shot> shots, const std::filesystem::path& folder);

} // namespace raydepth::bench
