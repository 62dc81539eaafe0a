#include "app/viewer/panels/layout.hpp"

#include "app/viewer/panels/marks.hpp"
#include "app/viewer/panels/panels.hpp"
#include "app/viewer/panels/widgets.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace raydepth::app {

renderer::Viewport Area::viewport(glm::ivec2 framebuffer_size) const {
    if (empty()) return {};
    const glm::ivec2 low = glm::round(corner * pixels_per_unit()),
                     high = glm::round((corner + size) * pixels_per_unit());
    return {{low.x, framebuffer_size.y - high.y}, glm::clamp(high - low, 1, max_image_side)};
}

WindowLayout::WindowLayout(const State& state) {
    const glm::vec2 window = ImGui::GetIO().DisplaySize;
    const bool has_panels = !state.panels_hidden && window.x >= lines(52) && window.y >= lines(16);
    const float top = has_panels ? std::round(lines(2.7F)) : 0;
    const glm::vec2 room(has_panels ? std::round(lines(panel_lines)) : 0,
                         window.y - top - (window.y >= lines(8) ? std::round(lines(1.9F)) : 0));
    toolbar = {{0, 0}, {window.x, top}};
    column = {{window.x - room.x, top}, room};
    status = {{0, top + room.y}, {window.x, window.y - top - room.y}};
    const float drawer_height = state.drawer == Drawer::closed ? 0 : std::round(std::min(lines(19), room.y / 2));
    middle = {{0, top}, {window.x - room.x, room.y - drawer_height}};
    drawer = {{0, top + middle.size.y}, {middle.size.x, drawer_height}};

    const float side = std::floor(std::min(middle.size.x / 3, middle.size.y / 2.6F));
    if (state.maximised || side < lines(8)) {
        panes.at(static_cast<std::size_t>(state.maximised.value_or(Pane::beam))) = middle;
        return;
    }
    panes[0] = {middle.corner, {middle.size.x - side, middle.size.y}};
    for (std::size_t view = 1; view < panes.size(); ++view) {
        const auto edge = [&](std::size_t above) { return std::round(static_cast<float>(above) * middle.size.y / 3); };
        panes.at(view) = {{column.corner.x - side, top + edge(view - 1)}, {side, edge(view) - edge(view - 1)}};
    }
}

} // namespace raydepth::app
