#pragma once

#include "app/viewer/state.hpp"

namespace raydepth::app {

/// What lies over one slice: the mouse's gestures, the letters, the beam, the crosshair and the values under the
/// cursor.
class SliceView {
public:
    explicit SliceView(Cut cut) : cut_(cut) {}

    void take_mouse(State& state);
    void draw(const State& state) const;

private:
    enum class Gesture : std::uint8_t { none, crosshair, isocenter, pan, window };

    void drag(State& state, const Grid& plane) const;

    Cut cut_;
    bool is_hovered_ = false;
    Gesture gesture_ = Gesture::none;
};

} // namespace raydepth::app
