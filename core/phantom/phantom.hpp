#pragma once

#include "core/progress.hpp"
#include "core/volume.hpp"

namespace raydepth {

inline constexpr glm::ivec3 default_phantom_size{512, 512, 284};

/// A procedural chest CT, 400 mm wide and up to 355 mm long. It is the same every time.
Volume make_phantom(glm::ivec3 size, Progress& progress);

} // namespace raydepth
