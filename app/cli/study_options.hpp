#pragma once

#include "engine/study.hpp"

#include <CLI/CLI.hpp>

namespace raydepth::app {

/// Those that name a structure set and a body.
void add_body_options(CLI::App& command, StudyRequest& study);

/// Those that name a plan and a structure set.
void add_record_options(CLI::App& command, StudyRequest& study);

/// Those, and the ones that choose from them, change densities, and compare.
void add_study_options(CLI::App& command, StudyRequest& study);

} // namespace raydepth::app
