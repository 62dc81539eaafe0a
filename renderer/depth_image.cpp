#include "renderer/depth_image.hpp"

namespace raydepth::renderer {

PixelBuffer::PixelBuffer(glm::ivec2 size) : size_(size) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, name());
    glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(sizeof(float)) * size.x * size.y, nullptr,
                 GL_DYNAMIC_COPY);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void DepthImage::load(const PixelBuffer& buffer) {
    glBindTexture(GL_TEXTURE_2D, texture());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
    fill(nullptr, buffer.size());
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void DepthImage::load(std::span<const float> depth_mm, glm::ivec2 size) {
    glBindTexture(GL_TEXTURE_2D, texture());
    fill(depth_mm.data(), size);
}

void DepthImage::fill(const float* pixels, glm::ivec2 size) {
    if (std::exchange(size_, size) == size) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.x, size.y, GL_RED, GL_FLOAT, pixels);
    } else {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size.x, size.y, 0, GL_RED, GL_FLOAT, pixels);
    }
}

std::vector<float> DepthImage::read_back() const {
    std::vector<float> depth_mm(static_cast<std::size_t>(size_.x) * size_.y);
    glBindTexture(GL_TEXTURE_2D, texture());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, depth_mm.data());
    return depth_mm;
}

} // namespace raydepth::renderer
