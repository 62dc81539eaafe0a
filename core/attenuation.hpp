#pragma once

// How photons of one energy are attenuated. A radiograph is a depth map under another calibration.

#include "core/calibration.hpp"

namespace raydepth {

/// The linear attenuation coefficients, per mm.
double water_per_mm(double energy_kev);
double bone_per_mm(double energy_kev);

/// From HU to attenuation relative to water. Below 0 HU a voxel is thinner water. Above, it is water and cortical bone
/// in the shares that give its HU at a scanner's usual effective energy.
Calibration attenuation_table(double energy_kev);

} // namespace raydepth
