#include "cuda/devices.hpp"

#include "cuda/check.hpp"

#include <cuda_gl_interop.h>
#include <glm/gtc/type_ptr.hpp>

namespace raydepth::cuda {

std::vector<Device> devices() {
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "asking for the driver's version");
    if (driver == 0) throw GpuError("no NVIDIA driver is installed");
    if (driver / 1000 < CUDART_VERSION / 1000) {
        throw GpuError("the NVIDIA driver supports CUDA {}, and this build needs {}; update the driver", driver / 1000,
                       CUDART_VERSION / 1000);
    }
    int count = 0;
    check(cudaGetDeviceCount(&count), "looking for a GPU");

    std::vector<Device> found;
    for (int index = 0; index < count; ++index) {
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, index), "asking for the GPU's limits");
        found.push_back({.index = index,
                         .name = properties.name,
                         .compute_capability = fmt::format("{}.{}", properties.major, properties.minor),
                         .multiprocessors = properties.multiProcessorCount,
                         .threads_per_multiprocessor = properties.maxThreadsPerMultiProcessor,
                         .blocks_per_multiprocessor = properties.maxBlocksPerMultiProcessor,
                         .registers_per_multiprocessor = properties.regsPerMultiprocessor,
                         .memory_bytes = properties.totalGlobalMem,
                         .limits = {.threads = properties.maxThreadsPerBlock,
                                    .shape = glm::make_vec3(properties.maxThreadsDim),
                                    .grid = glm::make_vec3(properties.maxGridSize)},
                         .max_texture_3d = glm::make_vec3(properties.maxTexture3D),
                         .max_texture_layered = glm::make_vec3(properties.maxSurface2DLayered)});
        found.back().max_texture_layered =
            glm::min(found.back().max_texture_layered, glm::make_vec3(properties.maxTexture2DLayered));
    }
    return found;
}

void warm_up(int device) {
    check(cudaSetDevice(device), "starting the GPU");
}

std::optional<int> display_device() {
    unsigned count = 0;
    int device = 0;
    if (succeeded(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll)) && count > 0) return device;
    return std::nullopt;
}

} // namespace raydepth::cuda
