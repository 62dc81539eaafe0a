#include "app/viewer/block_overlay.hpp"

#include "core/colour_map.hpp"

#include <algorithm>

namespace raydepth::app {

void BlockOverlay::update(const std::shared_ptr<const Engine>& engine, const Subject& wanted) {
    if (painter_.finished()) {
        const Painting painting = painter_.take();
        const glm::ivec2 size = painting.subject.frame.shot.size;
        glBindTexture(GL_TEXTURE_2D, texture());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, painting.pixels.data());
        shown_ = painting.subject;
        top_microseconds_ = painting.top_microseconds;
    }
    if (wanted.kind == Overlay::none || shown_ == wanted || painter_.active()) return;
    painter_ = Job<Painting>::start([engine, wanted](const std::stop_token& stop) {
        return paint(wanted, engine->map_blocks(wanted.frame.shot, wanted.frame.launch.block, stop));
    });
}

BlockOverlay::Painting BlockOverlay::paint(const Subject& subject, const BlockMap& map) {
    // One block that was interrupted should not darken the rest.
    std::vector<float> costs = map.microseconds;
    const auto top = costs.begin() + std::ssize(costs) * 99 / 100;
    std::ranges::nth_element(costs, top);
    Painting painting{subject, std::vector<glm::u8vec4>(map.block_of_pixel.size()), std::max(*top, 1e-3F)};

    std::vector<glm::u8vec4> fills(costs.size(), glm::u8vec4(0));
    if (subject.kind == Overlay::cost) {
        std::ranges::transform(map.microseconds, fills.begin(), [&](float cost) {
            const float share = std::min(cost / painting.top_microseconds, 1.0F);
            return glm::u8vec4(255.0F * colour_at(colour_table(ColourMap::viridis), share), 215);
        });
    }
    const std::size_t width = subject.frame.shot.size.x;
    for (std::size_t at = 0; at < painting.pixels.size(); ++at) {
        const int block = map.block_of_pixel[at];
        const bool on_border = (at % width > 0 && map.block_of_pixel[at - 1] != block) ||
                               (at >= width && map.block_of_pixel[at - width] != block);
        if (block >= 0) painting.pixels[at] = fills[block];
        if (on_border && subject.kind == Overlay::grid) painting.pixels[at] = {255, 255, 255, 70};
    }
    return painting;
}

} // namespace raydepth::app
