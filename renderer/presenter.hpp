#pragma once

#include "core/display.hpp"
#include "renderer/depth_image.hpp"

#include <glm/gtc/type_precision.hpp>

#include <span>

namespace raydepth::renderer {

/// Framebuffer pixels, counted from the bottom left.
struct Viewport {
    glm::ivec2 corner;
    glm::ivec2 size;
};

/// Draws a depth map in colour, by itself or over a slice of the CT.
class Presenter {
public:
    Presenter();

    /// `image_scale` is the viewport's size in widths and heights of the image.
    void draw(const DepthImage& image, glm::vec2 image_scale, const Viewport& viewport, const Display& display);
    /// The two images cover the same field.
    void draw_slice(const DepthImage& hu, const DepthImage& depths, const Viewport& viewport, Display display,
                    const Wash& wash);

private:
    void run(const GlObject& program, const DepthImage& image, glm::vec2 image_scale, const Viewport& viewport,
             const Display& display);

    // Two programs, since a software rasteriser would pay for the contours' samples even in a branch not taken.
    GlObject plain_;
    GlObject contoured_;
    GlObject slice_;
    GlObject no_vertices_ = generate<glGenVertexArrays, glDeleteVertexArrays>();
    GlObject colours_ = make_texture();
    const ColourTable* loaded_colours_ = nullptr;
};

void clear_window(glm::ivec2 size);

/// What has been drawn and not yet swapped, row by row from the top.
void read_window(glm::ivec2 size, std::span<glm::u8vec3> pixels);

} // namespace raydepth::renderer
