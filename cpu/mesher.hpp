#pragma once

#include "core/mesh.hpp"

namespace raydepth::cpu {

Mesh make_mesh(MarchingCubes cubes);

} // namespace raydepth::cpu
