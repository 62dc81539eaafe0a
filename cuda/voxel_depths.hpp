#pragma once

#include "core/block.hpp"
#include "cuda/memory.hpp"
#include "cuda/point_kernels.hpp"
#include "cuda/stream.hpp"
#include "cuda/sweep_kernel.hpp"

#include <mutex>
#include <stop_token>
#include <vector>

namespace raydepth::cuda {

/// The part of the back end whose rays end at points. It has its own stream, so that its long launches do not queue in
/// front of the viewer's frames. Its members are those of Backend.
class VoxelDepths {
public:
    VoxelDepths(const TextureView& volume, int device)
        : volume_(&volume), device_(device), stream_(open_stream(device)) {}

    double cast_to(const PointRays& beam, const PointGrid& points, VoxelBlock block, std::span<float> depth_mm,
                   const std::stop_token& stop);
    void cast_to(const PointRays& beam, std::span<const Float3> points, std::span<float> depth_mm);
    double sweep(const PointRays& beam, std::span<const VoxelPyramid> pyramids, std::span<float> depth_mm);
    std::vector<DepthStats> summarise(std::span<const PointRays> beams, const Mask& mask);

private:
    /// Waits for any other caller to finish with the buffers.
    std::unique_lock<std::mutex> take_turn();

    const TextureView* volume_;
    int device_;
    Stream stream_;
    std::mutex mutex_;
    // Kept between calls, since allocating stalls every stream.
    DeviceBuffer<float> depth_mm_;
    DeviceBuffer<Float3> points_;
    DeviceBuffer<std::byte> tables_;
    DeviceBuffer<DoubtedColumn> doubted_columns_;
    DeviceBuffer<Voxel> doubted_voxels_;
    DeviceBuffer<unsigned long long> doubt_counts_;
    DeviceBuffer<PointRays> beams_;
    DeviceBuffer<Run> runs_;
    DeviceBuffer<std::size_t> first_numbers_;
    DeviceBuffer<DepthStats> stats_;
};

} // namespace raydepth::cuda
