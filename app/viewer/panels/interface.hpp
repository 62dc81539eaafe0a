#pragma once

#include "app/viewer/panels/export_dialog.hpp"
#include "app/viewer/panels/file_dialog.hpp"
#include "app/viewer/panels/layout.hpp"
#include "app/viewer/panels/load_dialog.hpp"
#include "app/viewer/panels/main_view.hpp"
#include "app/viewer/panels/slice_view.hpp"
#include "app/viewer/panels/transfer_editor.hpp"

namespace raydepth::app {

/// The views, the panels and the keys.
class Interface {
public:
    using Viewports = std::array<renderer::Viewport, names_of<Pane>.size()>;

    /// Divides the window, sizes the shot and the slices to their shares, and returns those shares.
    Viewports lay_out(State& state, glm::ivec2 framebuffer_size);
    /// The keys, and the mouse over the views. What the panels change counts from the next frame.
    void take_input(State& state);
    void draw(State& state);

    std::string title(const State& state) const;

private:
    void draw_page(State& state);
    void draw_dialog(State& state);

    WindowLayout layout_;
    MainView main_view_;
    std::array<SliceView, 3> slice_views_{SliceView(Cut::axial), SliceView(Cut::coronal), SliceView(Cut::sagittal)};
    TransferEditor transfer_editor_;
    ExportDialog export_dialog_;
    FileDialog files_;
    LoadDialog load_dialog_;
};

} // namespace raydepth::app
