#pragma once

#include "core/calibration.hpp"
#include "core/display.hpp"
#include "core/shot_request.hpp"
#include "engine/machine.hpp"
#include "io/input.hpp"

#include <optional>
#include <string>

namespace raydepth::app {

/// All that a user can say about a picture. The command line fills it, and `render` or the viewer takes it from there.
struct Settings {
    io::Input input;
    std::string calibration = built_in_calibrations.front();
    ShotRequest request;
    Display display;
    Machine machine;
    std::optional<Block> block; ///< Unset, the back end's own.
};

} // namespace raydepth::app
