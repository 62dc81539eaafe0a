#pragma once

#include "core/sight.hpp"
#include "cpu/cast_tile.hpp"

namespace raydepth::cpu {

/// Fills the pixels from `begin` up to `end`. A draft takes longer steps.
void cast_sight_tile(const Sight& sight, const Voxels& voxels, const RayField& rays, bool draft, glm::ivec2 begin,
                     glm::ivec2 end, float* pixels);

} // namespace raydepth::cpu
