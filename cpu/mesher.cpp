#include "cpu/mesher.hpp"

#include "core/stopwatch.hpp"

#include <tbb/parallel_for.h>

#include <vector>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/mesher.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void mark_plane(const MarchingCubes& cubes, int z) {
    constexpr hn::FixedTag<std::uint16_t, 8> eight;
    if (cubes.level > 65535) return;
    const auto level = hn::Set(eight, static_cast<std::uint16_t>(std::ceil(std::max(cubes.level, 0.0F))));
    const int last = cubes.size[0] - 2;
    for (int y = 1; y < cubes.size[1] - 1; ++y) {
        // Reading a few codes past either end of a row stays within the grid's margin.
        const std::uint16_t* codes = cubes.code_at(0, y, z);
        auto* bytes = reinterpret_cast<std::uint8_t*>(&cubes.inside[cubes.word_at(0, y, z)]);
        for (int x = 0; x <= last; x += 8) bytes[x / 8] = hn::BitsFromMask(eight, hn::LoadU(eight, codes + x) >= level);
        bytes[0] &= 0xFE;
        bytes[last / 8] &= (2U << last % 8) - 1;
    }
}

[[gnu::flatten]] void count_plane(const MarchingCubes& cubes, int z) {
    for (int y = 0; y < cubes.size[1]; ++y) cubes.count_row(y, z);
}

[[gnu::flatten]] void emit_plane(const MarchingCubes& cubes, int z) {
    for (int y = 0; y < cubes.size[1]; ++y) {
        for (int word = 0; word < cubes.words(); ++word) cubes.emit_word(word, y, z);
    }
}

} // namespace
} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raydepth::cpu {

HWY_EXPORT(mark_plane);
HWY_EXPORT(count_plane);
HWY_EXPORT(emit_plane);

Mesh make_mesh(MarchingCubes cubes) {
    const Stopwatch watch;
    Buffer<std::uint32_t> inside(cubes.rows() * cubes.words());
    Buffer<MeshCounts> word_starts(inside.size()), row_starts(cubes.rows());
    cubes.cases = cube_cases().data();
    cubes.inside = inside.data();
    cubes.word_starts = word_starts.data();
    cubes.row_starts = row_starts.data();
    tbb::parallel_for(1, cubes.size[2] - 1, [&](int z) { HWY_DYNAMIC_DISPATCH(mark_plane)(cubes, z); });
    tbb::parallel_for(0, cubes.size[2], [&](int z) { HWY_DYNAMIC_DISPATCH(count_plane)(cubes, z); });

    Mesh mesh = start_rows(row_starts.span());
    cubes.vertices_mm = mesh.vertices_mm.data();
    cubes.triangles = mesh.triangles.data();
    tbb::parallel_for(0, cubes.size[2], [&](int z) { HWY_DYNAMIC_DISPATCH(emit_plane)(cubes, z); });
    mesh.making_ms = watch.elapsed_ms();
    return mesh;
}

} // namespace raydepth::cpu
#endif
