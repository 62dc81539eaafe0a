#pragma once

#include "core/backend.hpp"
#include "core/levels.hpp"
#include "core/volume.hpp"

namespace raydepth::cuda {

struct TextureView;

/// Calibrates the volume on `device`. Throws GpuError if it does not fit in the layout asked for. If `earlier` is a
/// back end with this volume on that device, the upload is shared.
std::unique_ptr<Backend> make_backend(const Volume& volume, const Levels& levels, const VoxelBox& crop, int device,
                                      Layout layout, const Backend* earlier);

/// What the kernels of one of those back ends read, for running others beside them.
const TextureView& textures_of(const Backend& backend);

} // namespace raydepth::cuda
