#pragma once

#include "app/viewer/state.hpp"

namespace raydepth::app {

// The tabs of the launch panel. Each draws into the current ImGui window.

void draw_time_tab(State& state);
void draw_occupancy_tab(const State& state);
void draw_sweep_tab(State& state);
void draw_voxel_tab(State& state);

/// A row for one side of a block. Returns whether it was changed.
bool block_side(const char* name, int& side);

} // namespace raydepth::app
