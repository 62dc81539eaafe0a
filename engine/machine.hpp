#pragma once

#include "core/backend.hpp"
#include "core/error.hpp"
#include "cuda/devices.hpp"

#include <future>
#include <optional>
#include <string>
#include <vector>

namespace raydepth {

enum class BackendKind : std::uint8_t { automatic, cuda, cpu };
template <>
inline constexpr std::array names_of<BackendKind>{"auto", "cuda", "cpu"};

/// Where to cast rays.
struct Machine {
    BackendKind backend = BackendKind::automatic;
    Layout layout = Layout::automatic;
    int cuda_device = 0;
    std::string gpu_failure; ///< If set, the GPU has failed for this reason, and the CPU takes over.

    bool operator==(const Machine&) const = default;
};

/// Gets the GPU ready in the background, if it is wanted. Nobody need ask for the result: a GPU that cannot start fails
/// again, and is reported, when it is used.
std::future<void> start_gpu(const Machine& machine);

/// For a user who would have CUDA or nothing.
GpuError cuda_refusal(const GpuError& cause);

/// What there is to cast rays on.
struct Hardware {
    std::string cpu;
    std::vector<cuda::Device> gpus;
    std::string why_no_gpu;
};

Hardware find_hardware();

/// The CUDA device that drives the current OpenGL context. Only that one can share its buffers.
std::optional<int> display_gpu();

} // namespace raydepth
