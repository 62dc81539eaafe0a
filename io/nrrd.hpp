#pragma once

#include "io/input.hpp"

namespace raydepth::io {

Volume read_nrrd(const Input& input, Progress& progress);

} // namespace raydepth::io
