#pragma once

#include "app/viewer/state.hpp"

namespace raydepth::app {

/// Whether the dialog can offer a way forward from this failure, such as a choice of series.
bool has_remedy(const LoadResult& failed);

/// Explains State::failed_load, if there is one, and tries again with the user's answer.
void draw_load_dialog(State& state);

} // namespace raydepth::app
