// The host does not wait to learn how long the lists are: a fixed grid strides over each.

#include "cuda/doubt_kernels.hpp"

#include "core/block.hpp"
#include "core/voxel_sweep.hpp"
#include "cuda/sampler.cuh"

namespace raydepth::cuda {
namespace {

/// A warp for each column, which keeps the voxels that are dense enough to matter.
template <bool Layered>
__global__ void sifting_kernel(PointRays beam, StackView axial, Doubts doubts) {
    const std::size_t count = min(*doubts.columns.count, static_cast<unsigned long long>(doubts.columns.room));
    for (std::size_t at = blockIdx.x * blockDim.y + threadIdx.y; at < count; at += gridDim.x * blockDim.y) {
        const DoubtedColumn column = doubts.columns.items[at];
        if ((column.bits >> threadIdx.x & 1) == 0) continue;
        const auto back = static_cast<int>(threadIdx.x);
        const Voxel voxel{column.last[0], column.last[1] - (column.axis == 1 ? back : 0),
                          column.last[2] - (column.axis == 2 ? back : 0)};
        const float sample = fetch_sample<Layered>(axial.texture, 2, voxel[2], static_cast<float>(voxel[0]) + 0.5F,
                                                   static_cast<float>(voxel[1]) + 0.5F);
        if (sample * axial.density_per_unit >= least_recast_density(beam)) doubts.voxels.append(voxel);
    }
}

/// One of the runs of whole groups that a ray is cut into.
struct RayPart : PointRays {
    static constexpr int count = 16;
    int part;
};

template <int Major>
__device__ SliceRay slice_ray(const Ray& ray, const RayPart& field) {
    SliceRay sliced = raydepth::slice_ray<Major>(ray, static_cast<const PointRays&>(field));
    const int first = sliced.first_group(), groups = max(sliced.end_group() - first, 0);
    const int begin = first + groups * field.part / RayPart::count,
              end = first + groups * (field.part + 1) / RayPart::count;
    sliced.first = static_cast<float>(begin * group_slices);
    sliced.last = static_cast<float>(end * group_slices - 1);
    return sliced;
}

/// There are too few of these rays to fill the GPU, so the warps of a block each march a part of the same 32.
template <bool Layered>
__global__ void __launch_bounds__(warp_threads* RayPart::count, 2)
    recasting_kernel(PointRays beam, TextureView volume, Doubts doubts, float* depth_mm) {
    __shared__ std::array<std::array<float, RayPart::count>, warp_threads> parts_mm;
    const VoxelBox all{.size = {beam.volume_size[0], beam.volume_size[1], beam.volume_size[2]}};
    const bool are_listed = doubts.columns.is_whole() && doubts.voxels.is_whole();
    const std::size_t count = are_listed ? *doubts.voxels.count : all.voxel_count();
    for (std::size_t first = blockIdx.x * warp_threads; first < count; first += gridDim.x * warp_threads) {
        const std::size_t at = min(first + threadIdx.x, count - 1);
        glm::ivec3 voxel = all.voxel_at(are_listed ? 0 : at);
        if (are_listed) voxel = {doubts.voxels.items[at][0], doubts.voxels.items[at][1], doubts.voxels.items[at][2]};
        const glm::vec3 centre = voxel;
        parts_mm[threadIdx.x][threadIdx.y] = cast_ray<false>(RayPart{beam, static_cast<int>(threadIdx.y)},
                                                             {centre.x, centre.y, centre.z}, Sampler<Layered>{volume});
        __syncthreads();
        if (threadIdx.y == 0 && first + threadIdx.x < count)
            depth_mm[all.offset_of(voxel)] = total(parts_mm[threadIdx.x]);
        __syncthreads();
    }
}

} // namespace

cudaError_t launch_to_doubts(const PointRays& beam, const TextureView& volume, const Doubts& doubts, float* depth_mm,
                             cudaStream_t stream) {
    constexpr unsigned blocks = 1024;
    const dim3 block(warp_threads, RayPart::count);
    const auto sift = volume.layered ? sifting_kernel<true> : sifting_kernel<false>;
    const auto recast = volume.layered ? recasting_kernel<true> : recasting_kernel<false>;
    sift<<<blocks, block, 0, stream>>>(beam, volume.slices[2], doubts);
    recast<<<blocks, block, 0, stream>>>(beam, volume, doubts, depth_mm);
    return cudaGetLastError();
}

} // namespace raydepth::cuda
