#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>
#include <string>
#include <vector>

namespace raydepth {

/// The rays of one CUDA block, or of one tile on the CPU. It changes how long a picture takes, never its values.
using Block = glm::ivec2;
/// The same where there is a ray for each voxel.
using VoxelBlock = glm::ivec3;

inline constexpr int max_block_threads = 1024;
inline constexpr int warp_threads = 32;

struct BlockLimits {
    int threads = max_block_threads;
    glm::ivec3 shape{max_block_threads};
    glm::ivec3 grid{1 << 30};
};

/// Blocks along each axis, rounded up so that they cover an image or a volume.
template <class Size>
Size grid_covering(Size work, Size block) {
    return (work + block - 1) / block;
}

/// The share of launched threads that fall outside the work, and so do nothing.
template <class Size>
double idle_share(Size work, Size block) {
    const Size launched = grid_covering(work, block) * block;
    double busy = 1;
    for (int axis = 0; axis < Size::length(); ++axis) busy *= static_cast<double>(work[axis]) / launched[axis];
    return 1 - busy;
}

/// Such as "16x8" or "32x4x2".
std::string size_text(glm::ivec2 size);
std::string size_text(glm::ivec3 size);

/// Why `block` cannot be launched over the work, if it cannot.
std::optional<std::string> why_illegal(Block block, glm::ivec2 image, const BlockLimits& limits);
std::optional<std::string> why_illegal(VoxelBlock block, glm::ivec3 voxels, const BlockLimits& limits);

/// How the blocks of a launch share out a picture, and what each cost.
struct BlockMap {
    std::vector<int> block_of_pixel; ///< -1 where no block had work.
    std::vector<float> microseconds; ///< From each block's start to its end.
};

/// Blocks that tile the image itself, row by row, at no cost yet.
BlockMap image_tiling(glm::ivec2 image, Block block);

} // namespace raydepth
