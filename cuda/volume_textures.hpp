#pragma once

#include "core/levels.hpp"
#include "core/volume.hpp"
#include "cuda/devices.hpp"
#include "cuda/memory.hpp"
#include "cuda/texture.hpp"
#include "cuda/texture_view.hpp"

#include <vector>

namespace raydepth::cuda {

/// The CT in a 3D texture of 16 bits a voxel. Whole HU are held as they are, so that a new calibration needs no new
/// upload. Other values would take too much room, and are held as their levels.
class VoxelTexture {
public:
    VoxelTexture(const Volume& volume, const Levels& levels, const Device& device, cudaStream_t stream);

    bool holds_hu() const { return holds_hu_; }
    glm::ivec3 size() const { return size_; }
    cudaTextureObject_t object() const { return texture_.object.get(); }

private:
    glm::ivec3 size_;
    bool holds_hu_;
    Texture texture_;
};

/// The densities that rays sample, made on the device: a 3D texture, or stacks of layers for each axis.
class VolumeTextures {
public:
    /// Throws GpuError if they do not fit.
    VolumeTextures(const VoxelTexture& voxels, const Levels& levels, const VoxelBox& crop, bool layered,
                   const Device& device, cudaStream_t stream);

    const TextureView& view() const { return view_; }

private:
    class Builder;

    std::vector<Array> arrays_;
    std::vector<TextureObject> objects_;
    std::vector<DeviceBuffer<float>> air_maps_;
    TextureView view_{};
};

} // namespace raydepth::cuda
