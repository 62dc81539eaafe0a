#include "cuda/stack_kernels.hpp"

#include "cuda/sampler.cuh"

namespace raydepth::cuda {
namespace {

/// Calls `work(u, v, slice)` for each element of `size`.
template <class Work>
__global__ void for_each_element(dim3 size, const __grid_constant__ Work work) {
    const unsigned u = blockIdx.x * blockDim.x + threadIdx.x, v = blockIdx.y * blockDim.y + threadIdx.y;
    if (u < size.x && v < size.y) work(static_cast<int>(u), static_cast<int>(v), static_cast<int>(blockIdx.z), size);
}

template <class Work>
cudaError_t launch(const Work& work, dim3 size, cudaStream_t stream) {
    const dim3 block(32, 8);
    const dim3 grid((size.x + block.x - 1) / block.x, (size.y + block.y - 1) / block.y, size.z);
    for_each_element<<<grid, block, 0, stream>>>(size, work);
    return cudaGetLastError();
}

__device__ float centre(int texel) {
    return static_cast<float>(texel) + 0.5F;
}

__device__ std::size_t offset_of(int u, int v, int slice, dim3 size) {
    return (static_cast<std::size_t>(slice) * size.y + v) * size.x + u;
}

/// Sixteen bits that look random, and depend on the place alone. The multipliers are arbitrary odd numbers.
__device__ unsigned noise_at(unsigned x, unsigned y, unsigned z) {
    unsigned bits = x * 0x9E3779B1U + y * 0x7FEB352DU + z * 0x846CA68BU;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    return ((bits ^ (bits >> 13)) * 0x297A2D39U) >> 16;
}

struct Calibrate {
    cudaTextureObject_t voxels;
    const std::uint32_t* fine_levels;
    Slices<cudaSurfaceObject_t> target;
    std::array<int, 3> low; ///< Of the crop box.
    std::array<int, 3> end;

    __device__ void operator()(int u, int v, int slice, dim3 /*size*/) const {
        const auto voxel = fetch_3d<unsigned short>(voxels, target.axis, slice, centre(u), centre(v));
        // By the voxel's own indices, so that every stack rounds it alike.
        const int x = target.axis == 0 ? slice : u, z = target.axis == 2 ? slice : v;
        const int y = u + v + slice - x - z;
        const bool is_kept = x >= low[0] && y >= low[1] && z >= low[2] && x < end[0] && y < end[1] && z < end[2];
        const auto level = static_cast<unsigned short>(is_kept ? (fine_levels[voxel] + noise_at(x, y, z)) >> 16 : 0);
        if (target.layered) {
            write_to_layer(target.handle, slice, u, v, level);
        } else {
            surf3Dwrite(level, target.handle, u * static_cast<int>(sizeof(level)), v, slice);
        }
    }
};

struct Condense {
    cudaTextureObject_t source;
    int slices;
    condensed::Weights weights;
    cudaSurfaceObject_t target;

    __device__ void operator()(int u, int v, int layer, dim3 /*size*/) const {
        const int first = condensed::middle_slice(layer) - condensed::reach_slices;
        float mean = 0;
#pragma unroll
        for (int tap = 0; tap <= 2 * condensed::reach_slices; ++tap) {
            if (first + tap < 0 || first + tap >= slices) continue;
            mean += weights[layer % condensed::period_layers][tap] *
                    fetch_from_layer(source, first + tap, centre(u), centre(v));
        }
        const float noise = static_cast<float>(noise_at(u, v, layer)) / 65536;
        const auto level = static_cast<short>(__float2int_rd(mean * (32767 / condensed_headroom) + noise));
        write_to_layer(target, layer, u, v, level);
    }
};

struct Summarise {
    Slices<cudaTextureObject_t> source;
    Cube* cubes;

    __device__ void operator()(int i, int j, int k, dim3 size) const {
        constexpr int samples = cube_side * cube_side * cube_side;
        Cube cube{.mean = 0, .lowest = 1, .highest = -1};
#pragma unroll 16
        for (int at = 0; at < samples; ++at) {
            const float u = centre(i * cube_side + at % cube_side),
                        v = centre(j * cube_side + at / cube_side % cube_side);
            const int slice = k * cube_side + at / (cube_side * cube_side);
            const float sample = source.layered ? fetch_from_layer(source.handle, slice, u, v)
                                                : fetch_3d(source.handle, source.axis, slice, u, v);
            cube = {cube.mean + sample / samples, lesser(cube.lowest, sample), greater(cube.highest, sample)};
        }
        cubes[offset_of(i, j, k, size)] = cube;
    }
};

struct MapAir {
    AirMapper mapper;
    float* entries;

    __device__ void operator()(int i, int j, int group, dim3 size) const {
        entries[offset_of(i, j, group, size)] = mapper.entry(i, j, group);
    }
};

} // namespace

cudaError_t launch_calibrate(cudaTextureObject_t voxels, const std::uint32_t* fine_levels,
                             const Slices<cudaSurfaceObject_t>& target, const VoxelBox& crop, dim3 size,
                             cudaStream_t stream) {
    const glm::ivec3 low = crop.low, end = low + crop.size;
    return launch(Calibrate{voxels, fine_levels, target, {low.x, low.y, low.z}, {end.x, end.y, end.z}}, size, stream);
}

cudaError_t launch_condense(cudaTextureObject_t source, int slices, const condensed::Weights& weights,
                            cudaSurfaceObject_t target, dim3 size, cudaStream_t stream) {
    return launch(Condense{source, slices, weights, target}, size, stream);
}

cudaError_t launch_summarise(const Slices<cudaTextureObject_t>& source, Cube* cubes, dim3 size, cudaStream_t stream) {
    return launch(Summarise{source, cubes}, size, stream);
}

cudaError_t launch_map_air(const AirMapper& mapper, float* entries, dim3 size, cudaStream_t stream) {
    return launch(MapAir{mapper, entries}, size, stream);
}

} // namespace raydepth::cuda
