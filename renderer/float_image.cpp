#include "renderer/float_image.hpp"

namespace raydepth::renderer {

PixelBuffer::PixelBuffer(glm::ivec2 size) : size_(size) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
    glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(sizeof(float)) * size.x * size.y, nullptr,
                 GL_DYNAMIC_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void FloatImage::load(const PixelBuffer& buffer) {
    glBindTexture(GL_TEXTURE_2D, texture());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
    fill(nullptr, buffer.size());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void FloatImage::load(std::span<const float> pixels, glm::ivec2 size) {
    glBindTexture(GL_TEXTURE_2D, texture());
    fill(pixels.data(), size);
}

void FloatImage::fill(const float* pixels, glm::ivec2 size) {
    if (std::exchange(size_, size) == size) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RED, GL_FLOAT, pixels);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size.x, size.y, 0, GL_RED, GL_FLOAT, pixels);
    }
}

std::vector<float> FloatImage::read_back() const {
    std::vector<float> pixels(static_cast<std::size_t>(size_.x) * size_.y);
    glBindTexture(GL_TEXTURE_2D, texture());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, pixels.data());
    return pixels;
}

float FloatImage::at(glm::ivec2 pixel) const {
    const GlObject framebuffer = generate<glGenFramebuffers, glDeleteFramebuffers>();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer.get());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture(), 0);
    float value = 0;
    glReadPixels(pixel.x, pixel.y, 1, 1, GL_RED, GL_FLOAT, &value);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return value;
}

} // namespace raydepth::renderer
