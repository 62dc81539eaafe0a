#include "core/mesh.hpp"

#include "core/error.hpp"

#include <glm/matrix.hpp>

#include <limits>

namespace raydepth {

MarchingCubes plan_cubes(const ValueGrid& values, double level_hu, const VoxelBox& crop) {
    const Grid& grid = values.grid();
    return {.codes = values.row(crop.low.y, crop.low.z) + crop.low.x,
            .strides = values.strides(),
            .size = {crop.size.x + 2, crop.size.y + 2, crop.size.z + 2},
            .level = values.level_code(level_hu),
            .steps_mm = columns_of(grid.steps_mm),
            .origin_mm = narrowed(grid.patient_from_index(crop.low - 1)),
            .is_mirrored = glm::determinant(grid.steps_mm) < 0};
}

Mesh start_rows(std::span<MeshCounts> rows) {
    constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
    std::size_t vertices = 0, triangles = 0;
    for (MeshCounts& row : rows) {
        const MeshCounts own =
            std::exchange(row, {static_cast<std::uint32_t>(vertices), static_cast<std::uint32_t>(triangles)});
        vertices += own.vertices;
        triangles += own.triangles;
    }
    if (std::max(vertices, triangles) > most)
        throw Error("the surface has {} triangles, and the limit is {}; crop it, or choose another level", triangles,
                    most);
    return {Buffer<Float3>(vertices), Buffer<Triangle>(triangles)};
}

} // namespace raydepth
