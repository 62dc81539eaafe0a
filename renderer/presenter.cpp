#include "renderer/presenter.hpp"

#include "core/error.hpp"
#include "embedded/depths_glsl.hpp"
#include "embedded/present_frag.hpp"
#include "embedded/present_vert.hpp"
#include "embedded/shaded_frag.hpp"
#include "embedded/shading_glsl.hpp"
#include "embedded/slice_frag.hpp"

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

GlObject link_program(std::string_view defines, std::string_view fragment) {
    GlObject program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
    attach(program, GL_VERTEX_SHADER, embedded::present_vert());
    attach(program, GL_FRAGMENT_SHADER,
           fmt::format("{}{}{}{}", defines, embedded::shading_glsl(), embedded::depths_glsl(), fragment));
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

void bind(const FloatImage& image, GLenum unit, bool fits_pixels) {
    glActiveTexture(unit);
    glBindTexture(GL_TEXTURE_2D, image.texture());
    // Blending floats is slow, and changes nothing where texels and pixels coincide.
    for (const GLenum scaling : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, scaling, fits_pixels ? GL_NEAREST : GL_LINEAR);
}

void set_pair(const GlObject& program, const char* name, glm::vec2 value) {
    glUniform2f(glGetUniformLocation(program.get(), name), value.x, value.y);
}

} // namespace

const GlObject& Presenter::program(std::string_view defines, std::string_view fragment) {
    const std::pair key(defines, fragment.data());
    if (!programs_.contains(key)) programs_.emplace(key, link_program(defines, fragment));
    return programs_.at(key);
}

void Presenter::draw(const FloatImage& image, glm::vec2 image_scale, const Viewport& viewport, const Display& display) {
    const auto run_with = [&](std::string_view defines, std::string_view fragment) {
        run(program(defines, fragment), image, image_scale, viewport, display);
    };
    switch (display.quantity) {
    case Quantity::colour: run_with("#define VOLUME\n", embedded::shaded_frag()); break;
    case Quantity::light: run_with("", embedded::shaded_frag()); break;
    case Quantity::lighted_depth: run_with("#define BY_DEPTH\n", embedded::shaded_frag()); break;
    default:
        run_with(display.takes_contours() && display.contour_mm > 0 ? "#define CONTOURS\n" : "",
                 embedded::present_frag());
    }
}

void Presenter::draw_slice(const FloatImage& hu, const FloatImage& depths, const Viewport& viewport, Display display,
                           const Wash& wash) {
    const GlObject& slice = program("", embedded::slice_frag());
    bind(hu, GL_TEXTURE2, hu.size() == viewport.size);
    glUseProgram(slice.get());
    glUniform1i(glGetUniformLocation(slice.get(), "anatomy"), 2);
    glUniform1f(glGetUniformLocation(slice.get(), "opacity"), wash.opacity);
    set_pair(slice, "window_hu", wash.window_hu);
    display.contour_mm = wash.has_lines ? display.line_interval_mm() : 0;
    run(slice, depths, glm::vec2(1), viewport, display);
}

void Presenter::run(const GlObject& linked, const FloatImage& image, glm::vec2 image_scale, const Viewport& viewport,
                    const Display& display) {
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, colours_.get());
    if (const ColourTable& table = display.colours(); std::exchange(loaded_colours_, &table) != &table)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16, static_cast<GLsizei>(table.size()), 1, 0, GL_RGB, GL_FLOAT,
                     table.data());
    bind(image, GL_TEXTURE0, image.size() == viewport.size && image_scale == glm::vec2(1));

    const auto uniform = [&](const char* name) { return glGetUniformLocation(linked.get(), name); };
    glUseProgram(linked.get());
    glUniform1i(uniform("depths"), 0);
    glUniform1i(uniform("colours"), 1);
    glUniform1f(uniform("contour_mm"), display.contour_mm);
    set_pair(linked, "window_mm", display.window());
    set_pair(linked, "image_scale", image_scale);
    set_pair(linked, "pixel_step", image_scale / glm::vec2(viewport.size));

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
