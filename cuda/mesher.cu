#include "cuda/mesher.hpp"

#include "core/stopwatch.hpp"
#include "cuda/memory.hpp"
#include "cuda/stream.hpp"

#include <vector>

namespace raydepth::cuda {
namespace {

constexpr unsigned threads = 128;

/// Counted across a plane of the lattice; the grid's y counts planes.
__device__ int item() {
    return static_cast<int>(blockIdx.x * threads + threadIdx.x);
}

/// A warp for each row, and a thread for each bit of a word.
__global__ void mark_kernel(const __grid_constant__ MarchingCubes cubes) {
    const int lane = item() % warp_threads, y = item() / warp_threads, z = static_cast<int>(blockIdx.y);
    if (y >= cubes.size[1]) return;
    const bool is_row = cubes.is_voxel(1, y) && cubes.is_voxel(2, z);
#pragma unroll 4
    for (int word = 0; word < cubes.words(); ++word) {
        const int x = word * warp_threads + lane;
        const bool is_inside =
            is_row && cubes.is_voxel(0, x) && static_cast<float>(__ldg(cubes.code_at(x, y, z))) >= cubes.level;
        const unsigned bits = __ballot_sync(~0U, is_inside ? 1 : 0);
        if (lane == 0) cubes.inside[cubes.word_at(word, y, z)] = bits;
    }
}

__global__ void count_kernel(const __grid_constant__ MarchingCubes cubes) {
    if (item() < cubes.size[1]) cubes.count_row(item(), static_cast<int>(blockIdx.y));
}

/// A warp's words are neighbours along y, and so have about as much to do as each other.
__global__ void emit_kernel(const __grid_constant__ MarchingCubes cubes) {
    if (item() < cubes.words() * cubes.size[1])
        cubes.emit_word(item() / cubes.size[1], item() % cubes.size[1], static_cast<int>(blockIdx.y));
}

} // namespace

Mesh make_mesh(MarchingCubes cubes, std::span<const std::uint16_t> codes, int device) {
    const Stream owned_stream = open_stream(device);
    cudaStream_t stream = owned_stream.get();
    const auto launch = [&](auto kernel, int items_a_row) {
        const dim3 grid((cubes.size[1] * items_a_row + threads - 1) / threads, cubes.size[2]);
        kernel<<<grid, threads, 0, stream>>>(cubes);
        check(cudaGetLastError(), "launching marching cubes");
    };
    DeviceBuffer<std::uint16_t> values;
    DeviceBuffer<CubeCase> cases;
    cubes.codes = values.hold(codes, stream) + (cubes.codes - codes.data());
    cubes.cases = cases.hold(cube_cases(), stream);
    check(cudaStreamSynchronize(stream), "uploading the volume");

    const Stopwatch watch;
    DeviceBuffer<std::uint32_t> inside;
    DeviceBuffer<MeshCounts> word_starts, row_starts;
    cubes.inside = inside.reserve(cubes.rows() * cubes.words());
    launch(mark_kernel, warp_threads);
    cubes.word_starts = word_starts.reserve(inside.size());
    cubes.row_starts = row_starts.reserve(cubes.rows());
    launch(count_kernel, 1);
    // The host must learn the totals anyway, and there is only one figure for each row.
    std::vector<MeshCounts> rows(cubes.rows());
    row_starts.copy_to(rows, stream);
    Mesh mesh = start_rows(rows);
    row_starts.copy_from(rows, stream);

    DeviceBuffer<Float3> vertices_mm;
    DeviceBuffer<Triangle> triangles;
    cubes.vertices_mm = vertices_mm.reserve(mesh.vertices_mm.size());
    cubes.triangles = triangles.reserve(mesh.triangles.size());
    launch(emit_kernel, cubes.words());
    check(cudaStreamSynchronize(stream), "marching cubes");
    mesh.making_ms = watch.elapsed_ms();
    vertices_mm.copy_to(mesh.vertices_mm.span(), stream);
    triangles.copy_to(mesh.triangles.span(), stream);
    return mesh;
}

} // namespace raydepth::cuda
