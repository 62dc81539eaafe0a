#pragma once

#include <glad/glad.h>

#include <utility>

namespace raydepth::renderer {

/// Owns the name of an OpenGL object. The context must outlive it.
class GlObject {
public:
    using Delete = void (*)(GLuint);

    GlObject(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~GlObject() {
        if (name_ != 0) destroy_(name_);
    }

    GLuint get() const { return name_; }

private:
    GLuint name_;
    Delete destroy_;
};

/// From a pair such as glGenBuffers and glDeleteBuffers.
template <auto& Generate, auto& Destroy>
GlObject generate() {
    GLuint name = 0;
    Generate(1, &name);
    return {name, [](GLuint old) { Destroy(1, &old); }};
}

/// A bound 2D texture that blends between texels and repeats its edge.
inline GlObject make_texture() {
    GlObject texture = generate<glGenTextures, glDeleteTextures>();
    glBindTexture(GL_TEXTURE_2D, texture.get());
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
    for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
        glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
    return texture;
}

} // namespace raydepth::renderer
