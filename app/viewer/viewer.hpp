#pragma once

#include "app/settings.hpp"
#include "core/error.hpp"
#include "core/spread.hpp"

#include <filesystem>
#include <functional>
#include <optional>

namespace raydepth::app {

/// One of the window's views.
enum class Pane : std::uint8_t { beam, axial, coronal, sagittal };

/// What frames took while the view turned.
struct DragTimes {
    const char* path;
    glm::ivec2 picture;
    glm::ivec2 rays; ///< Fewer than the picture's pixels where frames were drafts.
    Spread casting_ms;
    Spread upload_ms;
    Spread whole_ms;
};

struct ViewerOptions {
    std::optional<glm::ivec2> window_size;
    std::filesystem::path screenshot; ///< If set, the window is saved there and closed.
    bool interop = true;
    std::optional<Pane> maximised;
    /// If set, the view turns as if dragged until this has been called, and the window closes.
    std::function<void(const DragTimes&)> report_times;
    std::function<void(std::string_view)> warn; ///< For what cannot be said in the window.

    bool is_unattended() const { return !screenshot.empty() || report_times; }
};

/// No window can be opened here.
class NoDisplay : public Error {
public:
    using Error::Error;
};

/// Returns when the window is closed.
void run_viewer(const Settings& settings, const ViewerOptions& options);

} // namespace raydepth::app

namespace raydepth {
template <>
inline constexpr std::array names_of<app::Pane>{"beam", "axial", "coronal", "sagittal"};
} // namespace raydepth
