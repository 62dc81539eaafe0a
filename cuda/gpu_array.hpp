#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace raydepth::cuda {

/// Memory on a GPU, for a result that another library will go on to use on streams of its own.
///
/// Work that is queued on those may still read it after its last owner has let go. So it is not used again until the
/// whole device has been waited for, which is done once for several arrays. Throws GpuError if there is no room.
std::shared_ptr<std::byte> lend_memory(std::size_t bytes, int device);

/// It has arrived when this returns.
void copy_to_gpu(std::span<const std::byte> host, std::byte* on_device, int device);

} // namespace raydepth::cuda
