#pragma once

#include "core/block.hpp"

#include <glm/vec3.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace raydepth::cuda {

struct Device {
    int index = 0;
    std::string name;
    std::string compute_capability;
    int multiprocessors = 0;
    int threads_per_multiprocessor = 0;
    int blocks_per_multiprocessor = 0;
    int registers_per_multiprocessor = 0;
    std::size_t memory_bytes = 0;
    BlockLimits limits;
    glm::ivec3 max_texture_3d{0};
    glm::ivec3 max_texture_layered{0}; ///< Width, height and layers.
};

/// At least one device. Throws GpuError, saying why, where there is none.
std::vector<Device> devices();

/// Creates the device's context, which takes long enough to be worth doing while the volume is read.
void warm_up(int device);

/// The device that drives the current OpenGL context, if CUDA knows it.
std::optional<int> display_device();

} // namespace raydepth::cuda
