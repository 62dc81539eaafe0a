#pragma once

#include "engine/study.hpp"

#include <memory>
#include <vector>

namespace raydepth::app {

/// All that a background job needs to know of what the window shows.
struct Scene {
    std::shared_ptr<const Study> study;
    Shot shot;
    std::vector<Structure> structures; ///< Those that are outlined.

    bool operator==(const Scene&) const = default;
};

} // namespace raydepth::app
