#pragma once

#include "app/viewer/panels/file_dialog.hpp"
#include "app/viewer/panels/load_dialog.hpp"
#include "app/viewer/panels/main_view.hpp"
#include "app/viewer/state.hpp"
#include "renderer/presenter.hpp"

namespace raydepth::app {

/// The picture in the middle, a column of panels on each side, a status bar below, and the keys.
class Interface {
public:
    /// Divides the window, sizes the shot to the picture's share, and returns that share.
    renderer::Viewport lay_out(State& state, glm::ivec2 framebuffer_size);
    /// The keys, and the mouse over the picture. What the panels change counts from the next frame.
    void take_input(State& state);
    void draw(State& state);

    std::string title(const State& state) const;
    bool wants_to_quit() const { return wants_to_quit_; }

private:
    void take_keys(State& state);
    template <class Draw>
    void in_picture(Draw draw) const;

    bool panels_hidden_ = false;
    bool wants_to_quit_ = false;
    float column_width_ = 0;
    float bar_height_ = 0;
    MainView main_view_;
    FileDialog files_;
    LoadDialog load_dialog_;
};

} // namespace raydepth::app
