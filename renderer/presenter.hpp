#pragma once

#include "core/display.hpp"
#include "renderer/float_image.hpp"

#include <glm/gtc/type_precision.hpp>

#include <map>
#include <span>
#include <string_view>

namespace raydepth::renderer {

/// Framebuffer pixels, counted from the bottom left.
struct Viewport {
    glm::ivec2 corner;
    glm::ivec2 size;
};

/// Draws an image in colour, or a depth map over a slice of the CT.
class Presenter {
public:
    /// `image_scale` is the viewport's size in widths and heights of the image.
    void draw(const FloatImage& image, glm::vec2 image_scale, const Viewport& viewport, const Display& display);
    /// The two images cover the same field.
    void draw_slice(const FloatImage& hu, const FloatImage& depths, const Viewport& viewport, Display display,
                    const Wash& wash);

private:
    void run(const GlObject& linked, const FloatImage& image, glm::vec2 image_scale, const Viewport& viewport,
             const Display& display);

    /// There is one for each way of drawing, linked when first wanted, since a software rasteriser would pay even for
    /// a branch not taken.
    const GlObject& program(std::string_view defines, std::string_view fragment);

    std::map<std::pair<std::string_view, const char*>, GlObject> programs_;
    GlObject no_vertices_ = generate<glGenVertexArrays, glDeleteVertexArrays>();
    GlObject colours_ = make_texture();
    const ColourTable* loaded_colours_ = nullptr;
};

void clear_window(glm::ivec2 size);

/// What has been drawn and not yet swapped, row by row from the top.
void read_window(glm::ivec2 size, std::span<glm::u8vec3> pixels);

} // namespace raydepth::renderer
