#pragma once

#include "app/viewer/state.hpp"

namespace raydepth::app {

/// What lies over the picture: the mouse's gestures, the annotations and the depth under the cursor.
class MainView {
public:
    void take_mouse(State& state);
    void draw(const State& state) const;

private:
    enum class Gesture : std::uint8_t { none, click, orbit, pan, window };

    bool is_hovered_ = false;
    Gesture gesture_ = Gesture::none;
};

} // namespace raydepth::app
