#include "core/block.hpp"

#include <fmt/format.h>
#include <glm/gtx/component_wise.hpp>

namespace raydepth {
namespace {

template <class Size>
std::optional<std::string> why_not(Size block, Size work, const BlockLimits& limits) {
    if (glm::compMin(block) < 1) return "a block needs at least one thread along each side";
    if (const double threads = glm::compMul(glm::vec<Size::length(), double>(block)); threads > limits.threads) {
        return fmt::format("{} is {:.0f} threads, and a block holds at most {}", size_text(block), threads,
                           limits.threads);
    }
    if (glm::compMax(block - Size(limits.shape)) > 0)
        return fmt::format("a block's sides are at most {}", size_text(Size(limits.shape)));
    if (const Size grid = grid_covering(work, block); glm::compMax(grid - Size(limits.grid)) > 0) {
        return fmt::format("{} needs a grid of {} blocks, and the largest is {}", size_text(block), size_text(grid),
                           size_text(Size(limits.grid)));
    }
    return std::nullopt;
}

} // namespace

std::string size_text(glm::ivec2 size) {
    return fmt::format("{}x{}", size.x, size.y);
}

std::string size_text(glm::ivec3 size) {
    return fmt::format("{}x{}x{}", size.x, size.y, size.z);
}

std::optional<std::string> why_illegal(Block block, glm::ivec2 image, const BlockLimits& limits) {
    return why_not(block, image, limits);
}

std::optional<std::string> why_illegal(VoxelBlock block, glm::ivec3 voxels, const BlockLimits& limits) {
    return why_not(block, voxels, limits);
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
