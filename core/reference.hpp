#pragma once

#include "core/calibration.hpp"
#include "core/shot.hpp"
#include "core/volume.hpp"

namespace raydepth {

/// The depth of one pixel, exact to float64 rounding. It is slow, and shares no ray code with the back ends, which are
/// measured against it.
double reference_depth_mm(const Volume& volume, const Calibration& calibration, const Shot& shot, glm::ivec2 pixel);

} // namespace raydepth
