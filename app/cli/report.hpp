#pragma once

#include "core/angle_map.hpp"
#include "core/progress.hpp"
#include "core/spread.hpp"
#include "io/json.hpp"

#include <string_view>
#include <thread>

namespace raydepth {
class Engine;
}

namespace raydepth::app {

using io::Json;
using io::to_json;

Json to_json(const Spread& spread);
/// Figures that there are none of are null.
Json to_json(const DepthStats& stats);
Json to_json(const TargetDepth& depth);
void print_json(const Json& report);

/// Prints a message on standard error.
void tell(std::string_view message);
/// Says why the CPU is at work, and what else is worth knowing about the volume.
void tell_about(const Engine& engine);

/// Shows `progress` on standard error for as long as it lives, if that is a terminal.
class ProgressBar {
public:
    ProgressBar();
    Progress progress;

private:
    std::jthread painter_;
};

/// Returns `work(progress)`, with a bar on show meanwhile.
template <class Work>
auto with_progress(Work work) {
    ProgressBar bar;
    return work(bar.progress);
}

} // namespace raydepth::app
