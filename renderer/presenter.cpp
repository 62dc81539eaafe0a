#include "renderer/presenter.hpp"

#include "core/error.hpp"
#include "embedded/present_frag.hpp"
#include "embedded/present_vert.hpp"
#include "embedded/shading_glsl.hpp"

#include <algorithm>
#include <array>

namespace raydepth::renderer {
namespace {

void attach(const GlObject& program, GLenum stage, std::string_view body) {
    const GlObject shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
    const std::string source = fmt::format("#version 330 core\n{}", body);
    const char* text = source.c_str();
    glShaderSource(shader.get(), 1, &text, nullptr);
    glCompileShader(shader.get());
    glAttachShader(program.get(), shader.get());
}

GlObject link_program(std::string_view defines) {
    GlObject program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
    attach(program, GL_VERTEX_SHADER, embedded::present_vert());
    attach(program, GL_FRAGMENT_SHADER,
           fmt::format("{}{}{}", defines, embedded::shading_glsl(), embedded::present_frag()));
    glLinkProgram(program.get());
    GLint linked = GL_FALSE;
    glGetProgramiv(program.get(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 2048> log{};
        glGetProgramInfoLog(program.get(), log.size(), nullptr, log.data());
        throw Error("the OpenGL driver refused the shader: {}", log.data());
    }
    return program;
}

} // namespace

Presenter::Presenter() : plain_(link_program("")), contoured_(link_program("#define CONTOURS\n")) {}

void Presenter::draw(const DepthImage& image, glm::vec2 image_scale, const Viewport& viewport, const Display& display) {
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, colours_.get());
    if (std::exchange(loaded_map_, display.colour_map) != display.colour_map) {
        const ColourTable& table = colour_table(display.colour_map);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, static_cast<GLsizei>(table.size()), 1, 0, GL_RGB, GL_FLOAT,
                     table.data());
    }
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, image.texture());
    // Blending floats is slow, and changes nothing where texels and pixels coincide.
    const GLint filter = image.size() == viewport.size && image_scale == glm::vec2(1) ? GL_NEAREST : GL_LINEAR;
    for (const GLenum scaling : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, scaling, filter);

    const GLuint program = (display.contour_mm > 0 ? contoured_ : plain_).get();
    const auto uniform = [&](const char* name) { return glGetUniformLocation(program, name); };
    const auto set_pair = [&](const char* name, glm::vec2 value) { glUniform2f(uniform(name), value.x, value.y); };
    glUseProgram(program);
    glUniform1i(uniform("depths"), 0);
    glUniform1i(uniform("colours"), 1);
    glUniform1f(uniform("contour_mm"), display.contour_mm);
    set_pair("window_mm", display.window());
    set_pair("image_scale", image_scale);
    set_pair("pixel_step", image_scale / glm::vec2(viewport.size));

    glViewport(viewport.corner.x, viewport.corner.y, viewport.size.x, viewport.size.y);
    glBindVertexArray(no_vertices_.get());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glFlush(); // Or the driver would hold it back until the panels are drawn.
}

void clear_window(glm::ivec2 size) {
    glViewport(0, 0, size.x, size.y);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void read_window(glm::ivec2 size, std::span<glm::u8vec3> pixels) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    const auto row = [&](int y) { return pixels.subspan(static_cast<std::size_t>(y) * size.x, size.x); };
    for (int y = 0; y < size.y / 2; ++y) std::ranges::swap_ranges(row(y), row(size.y - 1 - y));
}

} // namespace raydepth::renderer
