#pragma once

#include "core/backend.hpp"
#include "core/density.hpp"

namespace raydepth::cuda {

/// Uploads the volume to `device`. Throws GpuError if it does not fit in the layout asked for.
std::unique_ptr<Backend> make_backend(const DensityGrid& density, int device, Layout layout);

} // namespace raydepth::cuda
