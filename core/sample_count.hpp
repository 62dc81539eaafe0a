#pragma once

#include "core/ray_field.hpp"

namespace raydepth {

/// How many samples the rays stand for: the slices that each crosses inside the volume, times its samples a slice.
/// Air maps, condensed layers and the sweep all give them for less. It is estimated from about a thousand rays.
double estimate_samples(const RayField& rays);

} // namespace raydepth
