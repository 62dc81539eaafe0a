#pragma once

#include "renderer/gl_object.hpp"

#include <glm/vec2.hpp>

#include <span>
#include <vector>

namespace raydepth::renderer {

/// Room for an image in OpenGL's memory, for CUDA to write.
class PixelBuffer {
public:
    explicit PixelBuffer(glm::ivec2 size);

    GLuint name() const { return buffer_.get(); }
    glm::ivec2 size() const { return size_; }

private:
    GlObject buffer_ = generate<glGenBuffers, glDeleteBuffers>();
    glm::ivec2 size_;
};

/// An image on screen, as a texture.
class FloatImage {
public:
    /// Copies within the GPU.
    void load(const PixelBuffer& buffer);
    void load(std::span<const float> pixels, glm::ivec2 size);

    std::vector<float> read_back() const;
    /// One pixel, which must be inside.
    float at(glm::ivec2 pixel) const;
    glm::ivec2 size() const { return size_; }
    GLuint texture() const { return texture_.get(); }

private:
    void fill(const float* pixels, glm::ivec2 size);

    GlObject texture_ = make_texture();
    glm::ivec2 size_{0};
};

} // namespace raydepth::renderer
