#pragma once

#include "io/output_file.hpp"

#include <glm/gtc/type_precision.hpp>

#include <string>
#include <utility>
#include <vector>

namespace raydepth::io {

/// sRGB, row by row from the top.
struct Picture {
    glm::ivec2 size;
    std::vector<glm::u8vec3> pixels;

    explicit Picture(glm::ivec2 width_and_height)
        : size(width_and_height), pixels(static_cast<std::size_t>(size.x) * size.y) {}
    glm::u8vec3& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * size.x + x]; }
};

void write_png(OutputFile& file, const Picture& picture, std::vector<std::pair<std::string, std::string>> fields = {});

} // namespace raydepth::io
