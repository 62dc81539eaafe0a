#pragma once

// What the commands that save a result have in common.

#include "app/settings.hpp"
#include "engine/change.hpp"
#include "io/json.hpp"

#include <functional>

namespace raydepth::app {

/// Opens the study and calls `work`, with a progress bar. Should the GPU fail, it calls it again on the CPU. Then it
/// says what is worth knowing about the study.
Study work_on_study(const Settings& settings, const std::function<void(const Study&, Progress&)>& work);

/// Such as "by the stopping-power calibration, in 0.61 ms on the GPU (NVIDIA H200)".
std::string how_made(const Study& study, double ms, const Look& look = {});

/// `more` comes between what says what the values are, and what says how they were made.
io::Json report_on(const Study& study, const Shot& shot, const io::Json& more);

io::Json to_json(const Change& change);
/// `counted` is what the figures are of, such as "rays".
std::string describe(const Change& change, const char* counted);

} // namespace raydepth::app
