#pragma once

#include "app/viewer/panels/raw_form.hpp"
#include "app/viewer/state.hpp"

namespace raydepth::app {

/// Explains State::failed_load, if there is one, and tries again with the user's answer.
class LoadDialog {
public:
    void draw(State& state);

private:
    /// Returns the input to try next, once the user has given one.
    std::optional<io::Input> ask(const LoadResult& failed);

    std::optional<RawForm> raw_form_;
};

/// A bar and a button to cancel, around a place on the screen.
void draw_progress(Loader& loader, glm::vec2 centre);

} // namespace raydepth::app
