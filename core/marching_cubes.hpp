#pragma once

// Marching cubes, written once for both back ends.
//
// The lattice is the crop box's voxels and one more layer all round, which is outside, so that the surface is closed.
// A word holds a bit for each of 32 points along x. The edges that the surface cuts are then a few operations on whole
// words, and a vertex's number is a count of bits: no vertex is looked up, or made twice.

#include "core/cube_cases.hpp"
#include "core/float3.hpp"

#include <bit>
#include <cstddef>

namespace raydepth {

using Triangle = std::array<std::uint32_t, 3>;

struct MeshCounts {
    std::uint32_t vertices;
    std::uint32_t triangles;
};

/// It owns nothing, and kernels take it by value. A back end fills `inside`, counts each row, turns `row_starts` into
/// running sums, and has each word emitted.
struct MarchingCubes {
    static constexpr int word_bits = 32;

    const std::uint16_t* codes; ///< At the crop box's first voxel.
    std::array<std::ptrdiff_t, 3> strides;
    std::array<int, 3> size; ///< Of the lattice.
    float level;             ///< As a code. Those that reach it are inside.
    std::array<Float3, 3> steps_mm;
    Float3 origin_mm; ///< Of the lattice.
    bool is_mirrored;

    const CubeCase* cases;
    std::uint32_t* inside;
    MeshCounts* word_starts; ///< Within their row.
    MeshCounts* row_starts;
    Float3* vertices_mm;
    Triangle* triangles;

    RAYDEPTH_SHARED int words() const { return (size[0] + word_bits - 1) / word_bits; }
    RAYDEPTH_SHARED std::size_t rows() const { return static_cast<std::size_t>(size[1]) * size[2]; }
    RAYDEPTH_SHARED std::size_t row_at(int y, int z) const { return static_cast<std::size_t>(z) * size[1] + y; }
    RAYDEPTH_SHARED std::size_t word_at(int word, int y, int z) const { return row_at(y, z) * words() + word; }
    RAYDEPTH_SHARED bool is_voxel(int axis, int index) const { return index > 0 && index < size[axis] - 1; }
    RAYDEPTH_SHARED const std::uint16_t* code_at(int x, int y, int z) const {
        return codes + (x - 1) + (y - 1) * strides[1] + (z - 1) * strides[2];
    }

    RAYDEPTH_SHARED void count_row(int y, int z) const {
        MeshCounts counts{};
        for (int word = 0; word < words(); ++word) {
            word_starts[word_at(word, y, z)] = counts;
            const Corners corners = corners_of(word, y, z);
            for (int axis = 0; axis < 3; ++axis) counts.vertices += count_bits(corners[0] ^ corners[1 << axis]);
            for_each_case(corners, [&](int /*bit*/, const CubeCase& each) { counts.triangles += each.count; });
        }
        row_starts[row_at(y, z)] = counts;
    }

    /// A word's vertices are those on its edges along x, then y, then z.
    RAYDEPTH_SHARED void emit_word(int word, int y, int z) const {
        const Corners corners = corners_of(word, y, z);
        if (cut_cubes(corners) == 0) return;
        MeshCounts next = start_of(word, y, z);
        RAYDEPTH_UNROLLED
        for (int axis = 0; axis < 3; ++axis) {
            for (std::uint32_t cut = corners[0] ^ corners[1 << axis]; cut != 0; cut &= cut - 1)
                vertices_mm[next.vertices++] = vertex_on({word * word_bits + lowest_bit(cut), y, z}, axis);
        }
        for_each_case(corners, [&](int bit, const CubeCase& each) {
            for (std::uint8_t at = 0; at < each.count; ++at) {
                const auto number = [&](int corner) {
                    const int edge = each.triangles[at][corner];
                    return vertex_number(word * word_bits + bit + (edge & 1), y + (edge >> 1 & 1), z + (edge >> 2 & 1),
                                         edge >> 3);
                };
                triangles[next.triangles++] = {number(0), number(is_mirrored ? 2 : 1), number(is_mirrored ? 1 : 2)};
            }
        });
    }

private:
    /// For the cubes that start at a word's points, which of each corner are inside.
    using Corners = std::array<std::uint32_t, 8>;

    RAYDEPTH_SHARED static int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
        return __popc(bits);
#else
        return std::popcount(bits);
#endif
    }
    RAYDEPTH_SHARED static int lowest_bit(std::uint32_t bits) { return count_bits((bits - 1) & ~bits); }

    RAYDEPTH_SHARED std::uint32_t bits_at(int word, int y, int z) const {
        return word < words() && y < size[1] && z < size[2] ? inside[word_at(word, y, z)] : 0;
    }
    RAYDEPTH_SHARED std::uint32_t bits_after(int word, int y, int z) const {
        return bits_at(word, y, z) >> 1 | bits_at(word + 1, y, z) << (word_bits - 1);
    }

    RAYDEPTH_SHARED Corners corners_of(int word, int y, int z) const {
        Corners corners;
        RAYDEPTH_UNROLLED
        for (int row = 0; row < 4; ++row) {
            corners[2 * row] = bits_at(word, y + row % 2, z + row / 2);
            corners[2 * row + 1] = bits_after(word, y + row % 2, z + row / 2);
        }
        return corners;
    }

    RAYDEPTH_SHARED static std::uint32_t cut_cubes(const Corners& corners) {
        std::uint32_t cut = 0;
        for (const std::uint32_t corner : corners) cut |= corner ^ corners[0];
        return cut;
    }

    template <class Visit>
    RAYDEPTH_SHARED void for_each_case(const Corners& corners, Visit visit) const {
        for (std::uint32_t cut = cut_cubes(corners); cut != 0; cut &= cut - 1) {
            const int bit = lowest_bit(cut);
            unsigned number = 0;
            RAYDEPTH_UNROLLED
            for (int corner = 0; corner < 8; ++corner) number |= (corners[corner] >> bit & 1U) << corner;
            visit(bit, cases[number]);
        }
    }

    RAYDEPTH_SHARED MeshCounts start_of(int word, int y, int z) const {
        const MeshCounts row = row_starts[row_at(y, z)], within = word_starts[word_at(word, y, z)];
        return {row.vertices + within.vertices, row.triangles + within.triangles};
    }

    RAYDEPTH_SHARED std::uint32_t vertex_number(int x, int y, int z, int axis) const {
        const int word = x / word_bits;
        const std::uint32_t own = bits_at(word, y, z), before = (1U << x % word_bits) - 1;
        std::uint32_t number = start_of(word, y, z).vertices;
        number += count_bits((own ^ bits_after(word, y, z)) & (axis == 0 ? before : ~0U));
        if (axis > 0) number += count_bits((own ^ bits_at(word, y + 1, z)) & (axis == 1 ? before : ~0U));
        if (axis > 1) number += count_bits((own ^ bits_at(word, y, z + 1)) & before);
        return number;
    }

    RAYDEPTH_SHARED Float3 vertex_on(const std::array<int, 3>& point, int axis) const {
        // Vertices never meet at a voxel's centre, where a reader that joins them by place would pinch the surface.
        constexpr float hair = 1.0F / 256;
        Float3 index{static_cast<float>(point[0]), static_cast<float>(point[1]), static_cast<float>(point[2])};
        if (is_voxel(axis, point[axis]) && is_voxel(axis, point[axis] + 1)) {
            const std::uint16_t* code = code_at(point[0], point[1], point[2]);
            const float first = code[0], second = code[strides[axis]];
            index[axis] += clamped((level - first) / (second - first), hair, 1 - hair);
        } else {
            index[axis] += 0.5F;
        }
        const Float3 away_mm = combined(steps_mm, index);
        return {origin_mm[0] + away_mm[0], origin_mm[1] + away_mm[1], origin_mm[2] + away_mm[2]};
    }
};

} // namespace raydepth
