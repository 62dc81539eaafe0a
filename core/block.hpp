#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <vector>

namespace raydepth {

/// The rays of one CUDA block, or of one tile on the CPU. It changes how long a picture takes, never its values.
using Block = glm::ivec2;

inline constexpr int max_block_threads = 1024;
inline constexpr int warp_threads = 32;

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

/// How the blocks of a launch share out a picture, and what each cost.
struct BlockMap {
    std::vector<int> block_of_pixel; ///< -1 where no block had work.
    std::vector<float> microseconds; ///< From each block's start to its end.
};

/// Blocks that tile the image itself, row by row, at no cost yet.
BlockMap image_tiling(glm::ivec2 image, Block block);

} // namespace raydepth
