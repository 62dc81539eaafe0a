#pragma once

#include "app/viewer/state.hpp"
#include "renderer/presenter.hpp"

#include <array>

namespace raydepth::app {

/// A part of the window, in the interface's units from its top left. One with no size is not on show.
struct Area {
    glm::vec2 corner{0};
    glm::vec2 size{0};

    bool empty() const { return size.x <= 0 || size.y <= 0; }
    renderer::Viewport viewport(glm::ivec2 framebuffer_size) const;
};

/// The beam's view with the slices beside it and a drawer below, between a toolbar, a column of panels and a status
/// bar.
struct WindowLayout {
    WindowLayout() = default;
    explicit WindowLayout(const State& state);

    Area toolbar;
    Area column;
    Area status;
    Area drawer;
    Area middle; ///< All the views.
    std::array<Area, names_of<Pane>.size()> panes;
};

} // namespace raydepth::app
