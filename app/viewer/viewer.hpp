#pragma once

#include "app/settings.hpp"
#include "core/error.hpp"

#include <filesystem>
#include <optional>

namespace raydepth::app {

struct ViewerOptions {
    std::optional<glm::ivec2> window_size;
    std::filesystem::path screenshot; ///< If set, the window is saved there and closed.
    bool interop = true;
};

/// No window can be opened here.
class NoDisplay : public Error {
public:
    using Error::Error;
};

/// Returns when the window is closed.
void run_viewer(const Settings& settings, const ViewerOptions& options);

} // namespace raydepth::app
