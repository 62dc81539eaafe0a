#pragma once

#include "core/backend.hpp"
#include "core/density.hpp"

namespace raydepth::cpu {

std::unique_ptr<Backend> make_backend(DensityGrid density);

/// Such as "8 threads, AVX2".
std::string device_name();

} // namespace raydepth::cpu
