#pragma once

#include "core/voxel_sweep.hpp"
#include "cuda/doubt_kernels.hpp"

#include <span>

namespace raydepth::cuda {

/// All that the sweep kernel looks up, in one run of bytes, so that one copy takes it to the device.
class SweepTables {
public:
    /// The pyramids must outlive this.
    SweepTables(const PointRays& beam, std::span<const VoxelPyramid> pyramids);

    std::span<const std::byte> bytes() const { return bytes_; }

    /// One launch that writes every voxel of `depth_mm`, and lists those that need a ray of their own.
    cudaError_t launch(const std::byte* on_device, const PointRays& beam, const TextureView& volume,
                       const Doubts& doubts, float* depth_mm, cudaStream_t stream) const;

private:
    std::span<const VoxelPyramid> pyramids_;
    std::vector<std::byte> bytes_;
    std::size_t tile_count_;
};

} // namespace raydepth::cuda
