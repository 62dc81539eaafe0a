#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>

namespace raydepth {

/// The rays of one CUDA block, or of one tile on the CPU. It changes how long a picture takes, never its values.
using Block = glm::ivec2;

inline constexpr int max_block_threads = 1024;

struct BlockLimits {
    int threads = max_block_threads;
    glm::ivec2 shape{max_block_threads};
    glm::ivec2 grid{1 << 30};
};

/// Blocks across and down, rounded up so that they cover the image.
inline glm::ivec2 grid_covering(glm::ivec2 image, Block block) {
    return (image + block - 1) / block;
}

/// The share of launched threads that fall outside the image, and so do nothing.
double idle_share(glm::ivec2 image, Block block);

/// Why `block` cannot be launched over `image`, if it cannot.
std::optional<std::string> why_illegal(Block block, glm::ivec2 image, const BlockLimits& limits);

} // namespace raydepth
