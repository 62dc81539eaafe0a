#pragma once

#include "app/viewer/state.hpp"

namespace raydepth::app {

// The tabs of the launch panel. Each draws into the current ImGui window.

void draw_time_tab(State& state);
void draw_occupancy_tab(const State& state);
void draw_sweep_tab(State& state);

} // namespace raydepth::app
