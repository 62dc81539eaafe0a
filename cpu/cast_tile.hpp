#pragma once

#include "core/air_map.hpp"
#include "core/density.hpp"
#include "core/ray_field.hpp"

#include <glm/vec2.hpp>

namespace raydepth::cpu {

/// Writes the pixels from `begin` up to `end` of the image `depth_mm`, with the best instructions that this CPU has.
void cast_tile(const DensityGrid& density, const std::array<AirMap, 3>& air, const RayField& rays, glm::ivec2 begin,
               glm::ivec2 end, float* depth_mm);

/// The instruction set that cast_tile uses here, such as "AVX2".
const char* instruction_set();

} // namespace raydepth::cpu
