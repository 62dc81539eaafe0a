#pragma once

#include "core/display.hpp"
#include "engine/study.hpp"

#include <optional>

namespace raydepth::app {

/// All that a user can say about a result. The command line fills it, and a command or the viewer takes it from there.
struct Settings {
    StudyRequest study;
    ShotRequest request;
    Display display;
    Machine machine;
    std::optional<Block> block; ///< Unset, the back end's own, as is the next.
    std::optional<VoxelBlock> voxel_block;

    /// Throws UsageError for whatever would be wrong with any volume, so that it is said before a slow load.
    void validate() const {
        request.validate();
        study.validate();
        study.validate_with(request);
    }
};

} // namespace raydepth::app
