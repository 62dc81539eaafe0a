#pragma once

// Kernels that give a ray of their own to the voxels that a sweep could not answer for.

#include "core/point_rays.hpp"
#include "cuda/texture_view.hpp"

namespace raydepth::cuda {

using Voxel = std::array<int, 3>;

/// Bit n stands for the voxel n before `last` along `axis`, which is y or z.
struct DoubtedColumn {
    Voxel last;
    int axis;
    unsigned bits;
};

/// A list in device memory that any thread may add to. It owns nothing.
template <class Item>
struct DeviceList {
    Item* items;
    unsigned long long* count;
    std::size_t room;

#ifdef __CUDACC__
    __device__ void append(const Item& item) const {
        const std::size_t place = atomicAdd(count, 1);
        if (place < room) items[place] = item;
    }
    __device__ bool is_whole() const { return *count <= room; }
#endif
};

/// If either list overflows, every voxel gets its ray.
struct Doubts {
    DeviceList<DoubtedColumn> columns;
    DeviceList<Voxel> voxels;
};

/// `doubts.columns` is as the sweep left it, and `doubts.voxels` empty.
cudaError_t launch_to_doubts(const PointRays& beam, const TextureView& volume, const Doubts& doubts, float* depth_mm,
                             cudaStream_t stream);

} // namespace raydepth::cuda
