#include "engine/machine.hpp"

#include "core/error.hpp"
#include "cpu/cpu_backend.hpp"

namespace raydepth {

std::future<void> start_gpu(const Machine& machine) {
    if (machine.backend == BackendKind::cpu) return {};
    return std::async(std::launch::async, cuda::warm_up, machine.cuda_device);
}

GpuError cuda_refusal(const GpuError& cause) {
    return GpuError{"CUDA cannot be used: {}. --backend cpu needs no GPU", cause.what()};
}

Hardware find_hardware() {
    Hardware hardware{.cpu = cpu::device_name()};
    try {
        hardware.gpus = cuda::devices();
    } catch (const GpuError& error) {
        hardware.why_no_gpu = error.what();
    }
    return hardware;
}

std::optional<int> display_gpu() {
    return cuda::display_device();
}

} // namespace raydepth
