#include "engine/surface.hpp"

#include "core/error.hpp"
#include "cpu/mesher.hpp"
#include "cuda/mesher.hpp"

namespace raydepth {
namespace {

Surface on_either_backend(const MarchingCubes& cubes, const ValueGrid& values, const Machine& machine) {
    std::string why_cpu = machine.gpu_failure;
    if (machine.backend != BackendKind::cpu && why_cpu.empty()) {
        try {
            return {cuda::make_mesh(cubes, values.codes(), machine.cuda_device), BackendKind::cuda};
        } catch (const GpuError& error) {
            if (machine.backend == BackendKind::cuda) throw cuda_refusal(error);
            why_cpu = error.what();
        }
    }
    return {cpu::make_mesh(cubes), BackendKind::cpu, why_cpu};
}

} // namespace

Surface make_surface(const ValueGrid& values, double level, const VoxelBox& crop, const Machine& machine) {
    Surface surface = on_either_backend(plan_cubes(values, level, crop), values, machine);
    if (surface.mesh.triangles.size() == 0) {
        throw Error("no voxel{} reaches the level {:g}; the values run from {:g} to {:g}",
                    crop == values.grid().box() ? "" : " in the crop box", level, values.lowest_hu(),
                    values.lowest_hu() + values.top_code() * values.hu_per_code());
    }
    return surface;
}

} // namespace raydepth
