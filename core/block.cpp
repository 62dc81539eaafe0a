#include "core/block.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace raydepth {

double idle_share(glm::ivec2 image, Block block) {
    const glm::dvec2 launched = grid_covering(image, block) * block;
    return 1 - static_cast<double>(image.x) * image.y / (launched.x * launched.y);
}

std::optional<std::string> why_illegal(Block block, glm::ivec2 image, const BlockLimits& limits) {
    if (block.x < 1 || block.y < 1) return "a block needs at least one thread along each side";
    if (const std::int64_t threads = std::int64_t{block.x} * block.y; threads > limits.threads) {
        return fmt::format("{}x{} is {} threads, and a block holds at most {}", block.x, block.y, threads,
                           limits.threads);
    }
    if (block.x > limits.shape.x || block.y > limits.shape.y) {
        return fmt::format("a block is at most {} wide and {} high", limits.shape.x, limits.shape.y);
    }
    if (const glm::ivec2 grid = grid_covering(image, block); grid.x > limits.grid.x || grid.y > limits.grid.y) {
        return fmt::format("{}x{} needs a grid of {}x{} blocks, and the largest is {}x{}", block.x, block.y, grid.x,
                           grid.y, limits.grid.x, limits.grid.y);
    }
    return std::nullopt;
}

BlockMap image_tiling(glm::ivec2 image, Block block) {
    const glm::ivec2 grid = grid_covering(image, block);
    BlockMap map{.block_of_pixel = std::vector<int>(static_cast<std::size_t>(image.x) * image.y),
                 .microseconds = std::vector<float>(static_cast<std::size_t>(grid.x) * grid.y)};
    auto pixel = map.block_of_pixel.begin();
    for (int row = 0; row < image.y; ++row) {
        for (int column = 0; column < image.x; ++column) *pixel++ = row / block.y * grid.x + column / block.x;
    }
    return map;
}

} // namespace raydepth
