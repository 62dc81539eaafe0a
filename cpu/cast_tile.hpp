#pragma once

#include "core/density.hpp"
#include "core/point_rays.hpp"
#include "cpu/air_maps.hpp"
#include "cpu/sweep.hpp"

#include <glm/vec2.hpp>

namespace raydepth::cpu {

/// What rays are cast through. It owns nothing.
struct Voxels {
    const DensityGrid* density;
    const AirMaps* air;
    const SliceStack* across_x; ///< If set, `nearest` reads these instead of the grid's own.
};

/// Casts a ray for each pixel of `depth_mm`, from `begin` up to `end`, that is NaN.
void cast_tile(const Voxels& voxels, const RayField& rays, glm::ivec2 begin, glm::ivec2 end, float* depth_mm);

float cast_pixel(const Voxels& voxels, const RayField& rays, int column, int row);

/// The depth of one point.
float cast_to(const Voxels& voxels, const PointRays& beam, const Float3& point);

/// The instruction set that cast_tile uses here, such as "AVX2".
const char* instruction_set();

} // namespace raydepth::cpu
