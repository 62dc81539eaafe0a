#include "engine/machine.hpp"

#include "core/error.hpp"
#include "cpu/cpu_backend.hpp"

namespace raydepth {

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
