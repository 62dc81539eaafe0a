#pragma once

#include "app/viewer/panels/file_dialog.hpp"
#include "app/viewer/panels/transfer_editor.hpp"
#include "app/viewer/state.hpp"

namespace raydepth::app {

/// The width of the column of panels, in lines of text.
inline constexpr float panel_lines = 22;

// Each draws into the current ImGui window. All but the first three need an open volume.

void draw_toolbar(State& state, FileDialog& files);
void draw_status_bar(State& state);
void draw_shortcuts(State& state);
void draw_ct_panel(State& state, FileDialog& files);
void draw_beam_panel(State& state);
void draw_picture_panel(State& state, TransferEditor& editor);
void draw_crop_panel(State& state);
void draw_calibration_panel(State& state, FileDialog& files);
void draw_launch_panel(State& state);
void draw_slices_panel(State& state);
void draw_plan_panel(State& state, FileDialog& files);
void draw_compare_panel(State& state, FileDialog& files);
void draw_probe_panel(State& state);
void draw_angle_panel(State& state);

void draw_stats(const DepthStats& stats);

/// Halves or doubles each side of the block, for a step of -1 or 1.
void step_block(State& state, glm::ivec2 steps);
void toggle_contours(Display& display);

void take_keys(State& state, FileDialog& files);
void copy_command(State& state);
void ask_for_volume(State& state, FileDialog& files);

} // namespace raydepth::app
