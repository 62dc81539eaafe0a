#pragma once

#include "core/density.hpp"
#include "cuda/devices.hpp"
#include "cuda/kernels.hpp"
#include "cuda/texture.hpp"

#include <array>

namespace raydepth::cuda {

/// A volume on the device: 3D textures, which are all that a kernel needs, and perhaps layered copies.
class VolumeTextures {
public:
    VolumeTextures(const DensityGrid& density, const Device& device, cudaStream_t stream);

    /// Copies the 3D texture, on the device, into a stack of layers for each axis. On GpuError nothing has changed.
    void add_layers(const Device& device, cudaStream_t stream);

    bool has_layers() const { return layers_[0].array.get() != nullptr; }
    TextureView view() const;

private:
    struct Texture {
        Array array;
        TextureObject object;
    };

    glm::ivec3 size_;
    float full_scale_;
    Texture volume_;
    TextureObject unfiltered_;
    std::array<Texture, 3> air_;
    std::array<Texture, 3> layers_;
};

} // namespace raydepth::cuda
