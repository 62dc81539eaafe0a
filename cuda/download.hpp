#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>

namespace raydepth::cuda {

/// Copies from the current GPU to the host or within it, after the stream's work, and waits for that.
void download(std::span<std::byte> target, const std::byte* on_device, cudaStream_t stream);

} // namespace raydepth::cuda
