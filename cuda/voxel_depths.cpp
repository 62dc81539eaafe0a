#include "cuda/voxel_depths.hpp"

#include <glm/gtx/component_wise.hpp>

#include <algorithm>

namespace raydepth::cuda {

std::unique_lock<std::mutex> VoxelDepths::take_turn() {
    check(cudaSetDevice(device_), "choosing the GPU");
    return std::unique_lock(mutex_);
}

double VoxelDepths::cast_to(const PointRays& beam, const PointGrid& points, VoxelBlock block, std::span<float> depth_mm,
                            const std::stop_token& stop) {
    const auto turn = take_turn();
    const std::size_t plane_points = static_cast<std::size_t>(points.size[0]) * points.size[1];
    const int band = block.z * std::max(static_cast<int>(max_launch_rays / plane_points / block.z), 1);
    double total_ms = 0;
    for (int first = 0; first < points.size[2] && !stop.stop_requested(); first += band) {
        const int planes = std::min(band, points.size[2] - first);
        float* out = depth_mm_.blank(planes * plane_points, stream_.get());
        const StreamTimer timer(stream_.get(), [&] {
            check(launch_to_grid(beam, *volume_, points, first, planes, dim3(block.x, block.y, block.z), out,
                                 stream_.get()),
                  "launching the voxel kernel");
        });
        depth_mm_.copy_to(depth_mm.empty() ? depth_mm : depth_mm.subspan(first * plane_points, planes * plane_points),
                          stream_.get());
        total_ms += timer.wait_ms();
    }
    return total_ms;
}

void VoxelDepths::cast_to(const PointRays& beam, std::span<const Float3> points, std::span<float> depth_mm) {
    const auto turn = take_turn();
    for (std::size_t first = 0; first < points.size(); first += max_launch_rays) {
        const std::size_t count = std::min<std::size_t>(max_launch_rays, points.size() - first);
        check(launch_to_list(beam, *volume_, points_.hold(points.subspan(first, count), stream_.get()), count,
                             depth_mm_.blank(count, stream_.get()), stream_.get()),
              "launching the point kernel");
        depth_mm_.copy_to(depth_mm.subspan(first, count), stream_.get());
    }
}

double VoxelDepths::sweep(const PointRays& beam, std::span<const VoxelPyramid> pyramids, std::span<float> depth_mm) {
    const auto turn = take_turn();
    const SweepTables tables(beam, pyramids);
    const auto voxels = static_cast<std::size_t>(glm::compMul(widened(beam.volume_size)));
    const std::size_t room = std::max(voxels / 32, std::min<std::size_t>(voxels, 1 << 21));
    const Doubts doubts{{doubted_columns_.reserve(room / 2), doubt_counts_.reserve(2), room / 2},
                        {doubted_voxels_.reserve(room), doubt_counts_.data() + 1, room}};
    tables_.hold(tables.bytes(), stream_.get());
    doubt_counts_.fill_bytes(0, 2, stream_.get());
    float* out = depth_mm_.blank(voxels, stream_.get());

    const StreamTimer timer(stream_.get(), [&] {
        check(tables.launch(tables_.data(), beam, *volume_, doubts, out, stream_.get()), "launching the sweep");
        check(launch_to_doubts(beam, *volume_, doubts, out, stream_.get()), "launching the point kernel");
    });
    depth_mm_.copy_to(depth_mm, stream_.get());
    return timer.wait_ms();
}

std::vector<DepthStats> VoxelDepths::summarise(std::span<const PointRays> beams, const Mask& mask) {
    const auto turn = take_turn();
    std::vector<std::size_t> first_numbers;
    for (std::size_t number = 0; const Run& run : mask.runs()) {
        first_numbers.push_back(number);
        number += run.end - run.begin;
    }
    const NumberedRuns runs{runs_.hold(mask.runs(), stream_.get()), first_numbers_.hold(first_numbers, stream_.get()),
                            static_cast<int>(first_numbers.size()), mask.voxel_count()};
    std::vector<DepthStats> stats(beams.size());
    beams_.hold(beams, stream_.get());
    stats_.hold(stats, stream_.get());
    const std::size_t batch = std::clamp<std::size_t>(max_launch_rays / mask.voxel_count(), 1, 1024);
    for (std::size_t first = 0; first < beams.size(); first += batch) {
        check(launch_to_mask(beams_.data() + first, static_cast<int>(std::min(batch, beams.size() - first)),
                             beams.front().nearest, *volume_, runs, stats_.data() + first, stream_.get()),
              "launching the reduction");
    }
    stats_.copy_to(stats, stream_.get());
    return stats;
}

} // namespace raydepth::cuda
