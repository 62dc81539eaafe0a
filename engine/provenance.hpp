#pragma once

#include "engine/study.hpp"
#include "io/maps/maps.hpp"

namespace raydepth {

/// What a picture of the study says about itself.
Caption caption_of(const Study& study);

/// What a file records. `block` is empty where none was used.
io::Provenance provenance_of(const Study& study, const std::string& block);

} // namespace raydepth
