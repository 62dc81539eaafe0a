#pragma once

#include "core/mesh.hpp"

namespace raydepth::cuda {

/// `codes` are all those of the grid that `cubes` points into. Throws GpuError if they or the mesh do not fit.
Mesh make_mesh(MarchingCubes cubes, std::span<const std::uint16_t> codes, int device);

} // namespace raydepth::cuda
