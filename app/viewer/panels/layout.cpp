#include "app/viewer/panels/layout.hpp"

#include "app/viewer/panels/marks.hpp"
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

WindowLayout::WindowLayout(const State& state, bool panels_hidden) {
    const glm::vec2 window = ImGui::GetIO().DisplaySize;
    const glm::vec2 column(!panels_hidden && window.x >= lines(52) ? std::round(lines(19.5F)) : 0,
                           window.y - (window.y >= lines(8) ? std::round(lines(1.9F)) : 0));
    left = {{0, 0}, column};
    right = {{window.x - column.x, 0}, column};
    status = {{0, column.y}, {window.x, window.y - column.y}};
    const float drawer_height = state.drawer == Drawer::closed ? 0 : std::round(std::min(lines(19), column.y / 2));
    middle = {{column.x, 0}, {window.x - 2 * column.x, column.y - drawer_height}};
    drawer = {{column.x, middle.size.y}, {middle.size.x, drawer_height}};

    const float side = std::floor(std::min(middle.size.x / 3, middle.size.y / 2.6F));
    if (state.maximised || side < lines(8)) {
        panes.at(static_cast<std::size_t>(state.maximised.value_or(Pane::beam))) = middle;
        return;
    }
    panes[0] = {middle.corner, {middle.size.x - side, middle.size.y}};
    for (std::size_t view = 1; view < panes.size(); ++view) {
        const auto edge = [&](std::size_t above) { return std::round(static_cast<float>(above) * middle.size.y / 3); };
        panes.at(view) = {{right.corner.x - side, edge(view - 1)}, {side, edge(view) - edge(view - 1)}};
    }
}

} // namespace raydepth::app
