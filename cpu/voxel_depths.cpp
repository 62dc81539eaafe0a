#include "cpu/voxel_depths.hpp"

#include "cpu/voxel_tile.hpp"

#include <glm/common.hpp>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>

namespace raydepth::cpu {
namespace {

/// Exchanges x and y in each slice of `size`, which has y fastest before and x fastest after.
void turn_back(std::span<float> values, glm::ivec3 size) {
    constexpr int strip = 16; // A cache line.
    const std::size_t count = static_cast<std::size_t>(size.x) * size.y;
    // Rows of a power of two would all fall in the same few sets of the cache.
    const std::size_t stride = size.y + strip;
    tbb::parallel_for(tbb::blocked_range<int>(0, size.z, 4), [&](const tbb::blocked_range<int>& slices) {
        std::vector<float> turned(stride * size.x);
        for (int z = slices.begin(); z < slices.end(); ++z) {
            float* slice = &values[z * count];
            for (std::size_t x = 0; std::cmp_less(x, size.x); ++x)
                std::copy_n(slice + x * size.y, size.y, &turned[x * stride]);
            for (std::size_t y = 0; std::cmp_less(y, size.y); ++y) {
                for (std::size_t x = 0; std::cmp_less(x, size.x); ++x) slice[y * size.x + x] = turned[x * stride + y];
            }
        }
    });
}

/// Sums up `depth_of(voxel)` over the mask, in an order that does not depend on the threads.
template <class Depth>
DepthStats reduce_over(const Mask& mask, Depth depth_of) {
    const auto add_runs = [&](const tbb::blocked_range<std::size_t>& range, DepthStats stats) {
        for (const Run& run : mask.runs().subspan(range.begin(), range.size())) {
            for (int x = run.begin; x < run.end; ++x) stats.add(depth_of(glm::ivec3(x, run.y, run.z)));
        }
        return stats;
    };
    return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, mask.runs().size(), 256), DepthStats{},
                                              add_runs, std::plus{});
}

} // namespace

void cast_to_grid(const Voxels& voxels, const PointRays& beam, const PointGrid& points, VoxelBlock block,
                  std::span<float> depth_mm, const std::stop_token& stop) {
    const VoxelBox all{.size = points.extent()}, tiles{.size = grid_covering(all.size, block)};
    tbb::parallel_for(std::size_t{0}, tiles.voxel_count(), [&](std::size_t tile) {
        if (stop.stop_requested()) return;
        const glm::ivec3 low = tiles.voxel_at(tile) * block, high = glm::min(low + block, all.size);
        for (int k = low.z; k < high.z; ++k) {
            for (int j = low.y; j < high.y; ++j) {
                for (int i = low.x; i < high.x; ++i)
                    depth_mm[all.offset_of({i, j, k})] = cast_to(voxels, beam, points.at(i, j, k));
            }
        }
    });
}

void sweep_box(const Voxels& voxels, SliceStacks& stacks, const PointRays& beam, std::span<const VoxelPyramid> pyramids,
               const VoxelBox& box, std::span<float> depth_mm) {
    const std::ptrdiff_t width = box.size.x, height = box.size.y;
    for (const VoxelPyramid& pyramid : pyramids) {
        // Pyramids along x come first, and write with y fastest, so that their rows too are whole in memory.
        const int major = pyramid.rays.major;
        const std::array strides{major == 0 ? height : 1, major == 0 ? 1 : width, width * height};
        const DepthStack out{depth_mm.data(), -box.low.x * strides[0] - box.low.y * strides[1] - box.low.z * strides[2],
                             strides.at(v_axis(major)), strides.at(major)};
        const SliceStack slices = stacks.across(major);
        const glm::ivec2 tiles =
            grid_covering(glm::ivec2(pyramid.rays.size[0], pyramid.rays.size[1]) - 2, voxel_tile_rays);
        tbb::parallel_for(0, tiles.x * tiles.y, [&](int tile) {
            sweep_voxel_tile(voxels, slices, beam, pyramid, {tile % tiles.x, tile / tiles.x}, out);
        });
        if (major == 0 && (&pyramid == &pyramids.back() || std::next(&pyramid)->rays.major != 0))
            turn_back(depth_mm, box.size);
    }
}

DepthStats summarise_mask(const Voxels& voxels, SliceStacks& stacks, const PointRays& beam, const Mask& mask) {
    // A ray costs as much as sweeping this many voxels of the box.
    constexpr std::size_t voxels_per_ray = 40;
    const VoxelBox& box = mask.box();
    const std::vector<VoxelPyramid> pyramids = plan_voxel_sweep(beam, box);
    if (pyramids.empty() || box.voxel_count() > voxels_per_ray * mask.voxel_count())
        return reduce_over(mask, [&](glm::ivec3 voxel) { return cast_to(voxels, beam, narrowed(voxel)); });

    // Isolated, so that a thread never holds the boxes of two beams.
    return tbb::this_task_arena::isolate([&] {
        Buffer<float> depth_mm(box.voxel_count());
        sweep_box(voxels, stacks, beam, pyramids, box, depth_mm.span());
        return reduce_over(mask, [&](glm::ivec3 voxel) { return depth_mm[box.offset_of(voxel)]; });
    });
}

} // namespace raydepth::cpu
