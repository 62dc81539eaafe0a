#pragma once

// What outputs say of how they were made. None holds a path, or a mask's name: both may be the patient's.

#include "engine/study.hpp"
#include "io/maps/maps.hpp"

namespace raydepth {

/// What a picture of the study says about itself.
Caption caption_of(const Study& study, const Look& look);

/// What a file records. `block` is empty where none was used, and `outlined` is what a picture has drawn over it.
io::Provenance provenance_of(const Study& study, const std::string& block, const Look& look = {},
                             std::span<const Structure> outlined = {});

/// What a mesh records.
std::string mesh_options(const StudyRequest& request, double level);

/// A structure's name as it is recorded.
std::string recorded_name(const std::string& structure);

/// The shell command that saves this picture from any folder. Unlike what is recorded, it has the paths.
std::string command_for(const Study& study, const Shot& shot, const Display& display,
                        std::span<const Structure> outlined);

} // namespace raydepth
