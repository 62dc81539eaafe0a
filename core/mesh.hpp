#pragma once

#include "core/marching_cubes.hpp"
#include "core/value_grid.hpp"

namespace raydepth {

/// A closed surface in patient space (LPS), wound anticlockwise as seen from outside.
struct Mesh {
    Buffer<Float3> vertices_mm;
    Buffer<Triangle> triangles;
    double making_ms = 0; ///< From the values to the mesh, both where the back end holds them.
};

/// All but its arrays, and with `codes` on the host.
MarchingCubes plan_cubes(const ValueGrid& values, double level_hu, const VoxelBox& crop);

/// Turns each row's counts into those of all the rows before it, and returns a mesh with room for them all.
/// Throws Error if that is too many.
Mesh start_rows(std::span<MeshCounts> rows);

} // namespace raydepth
