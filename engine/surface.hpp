#pragma once

#include "core/mesh.hpp"
#include "engine/machine.hpp"

namespace raydepth {

struct Surface {
    Mesh mesh;
    BackendKind backend;
    std::string why_cpu; ///< Why the CPU made it although the GPU was allowed; otherwise empty.
};

/// Around the voxels of `crop` that reach the level. It needs no calibration, so the values need not be HU.
/// Throws Error if there are none.
Surface make_surface(const ValueGrid& values, double level, const VoxelBox& crop, const Machine& machine);

} // namespace raydepth
