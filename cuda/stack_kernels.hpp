#pragma once

// The kernels that make what the depth kernels read. Each has a thread for every element of `size`.

#include "core/air_map.hpp"
#include "core/condensed.hpp"
#include "core/volume.hpp"

#include <cuda_runtime_api.h>

#include <cstdint>

namespace raydepth::cuda {

/// A condensed layer can overshoot the densest slice by an eighth, so a texel of 1 stands for more than full scale.
inline constexpr float condensed_headroom = 1.25F;

/// Slices across an axis: the layers of a layered texture, or the planes of a 3D one.
template <class Handle>
struct Slices {
    Handle handle;
    bool layered;
    int axis;
};

/// Looks each voxel's 16 bits up in `fine_levels`, and writes its level. Voxels outside `crop` are zeros.
cudaError_t launch_calibrate(cudaTextureObject_t voxels, const std::uint32_t* fine_levels,
                             const Slices<cudaSurfaceObject_t>& target, const VoxelBox& crop, dim3 size,
                             cudaStream_t stream);

cudaError_t launch_condense(cudaTextureObject_t source, int slices, const condensed::Weights& weights,
                            cudaSurfaceObject_t target, dim3 size, cudaStream_t stream);

cudaError_t launch_summarise(const Slices<cudaTextureObject_t>& source, Cube* cubes, dim3 size, cudaStream_t stream);

cudaError_t launch_map_air(const AirMapper& mapper, float* entries, dim3 size, cudaStream_t stream);

} // namespace raydepth::cuda
