// Stands in for the rest of this folder in a build without CUDA.

#include "core/error.hpp"
#include "cuda/cuda_backend.hpp"
#include "cuda/devices.hpp"
#include "cuda/gpu_array.hpp"
#include "cuda/mesher.hpp"

namespace raydepth::cuda {
namespace {

[[noreturn]] void refuse() {
    throw GpuError("this copy of raydepth was built without CUDA");
}

} // namespace

std::vector<Device> devices() {
    refuse();
}

void warm_up(int /*device*/) {
    refuse();
}

std::optional<int> display_device() {
    return std::nullopt;
}

std::unique_ptr<Backend> make_backend(const Volume& /*volume*/, const Levels& /*levels*/, const VoxelBox& /*crop*/,
                                      int /*device*/, Layout /*layout*/, const Backend* /*earlier*/) {
    refuse();
}

std::shared_ptr<std::byte> lend_memory(std::size_t /*bytes*/, int /*device*/) {
    refuse();
}

void copy_to_gpu(std::span<const std::byte> /*host*/, std::byte* /*on_device*/, int /*device*/) {
    refuse();
}

Mesh make_mesh(MarchingCubes /*cubes*/, std::span<const std::uint16_t> /*codes*/, int /*device*/) {
    refuse();
}

} // namespace raydepth::cuda
