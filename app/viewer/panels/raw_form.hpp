#pragma once

#include "io/input.hpp"
#include "renderer/gl_object.hpp"

#include <cstdint>
#include <optional>

namespace raydepth::app {

/// Asks how a raw file is laid out, and shows a slice as it would then be read.
class RawForm {
public:
    explicit RawForm(io::Input input);

    /// Returns the input once the user has a layout that fits the file, and opens it.
    std::optional<io::Input> draw();

private:
    bool draw_fields();
    void refresh_preview();
    io::Input described() const;

    io::Input input_;
    std::uint64_t file_bytes_ = 0;
    glm::ivec3 size_;
    io::ScalarType type_;
    io::ByteOrder byte_order_;
    glm::vec3 spacing_mm_;
    int slice_ = 0;
    renderer::GlObject preview_ = renderer::make_texture();
};

} // namespace raydepth::app
