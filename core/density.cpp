#include "core/density.hpp"

#include "core/slice_ray.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <random>

namespace raydepth {
namespace {

int padded(int voxels) {
    return 1 + groups_covering(voxels) * group_slices + 2;
}

} // namespace

DensityGrid::DensityGrid(const Volume& volume, const Levels& levels, const VoxelBox& crop)
    : size_(volume.grid.size), strides_{1, padded(size_.x), std::ptrdiff_t{padded(size_.x)} * padded(size_.y)},
      full_scale_(levels.full_scale()), levels_(strides_[2] * padded(size_.z)) {
    constexpr int dither_starts = 4096;
    std::vector<std::uint16_t> dither(size_.x + dither_starts);
    std::ranges::generate(dither, std::mt19937(1));

    const auto calibrate = [&](const auto& voxels) {
        const glm::ivec3 end = crop.low + crop.size;
        tbb::parallel_for(crop.low.z, end.z, [&](int z) {
            std::minstd_rand start(z + 1);
            for (int y = crop.low.y; y < end.y; ++y) {
                const auto* in = &voxels[volume.grid.offset_of({0, y, z})];
                const std::uint16_t* noise = &dither[start() % dither_starts];
                std::uint16_t* out = &levels_[row_offset(y, z)];
                for (int x = crop.low.x; x < end.x; ++x) out[x] = (levels.fine(in[x]) + noise[x]) >> 16;
            }
        });
    };
    std::visit(calibrate, volume.values);
}

} // namespace raydepth
