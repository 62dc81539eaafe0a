#pragma once

#include "app/settings.hpp"
#include "app/viewer/block_overlay.hpp"
#include "app/viewer/block_trial.hpp"
#include "app/viewer/frame_log.hpp"
#include "app/viewer/live_image.hpp"
#include "app/viewer/loader.hpp"

#include <memory>
#include <optional>
#include <string>

namespace raydepth::app {

/// All that the viewer shows and its panels edit.
struct State {
    /// The input and calibration that are open, the display, and the view that a reset returns to.
    Settings settings;
    std::shared_ptr<const Engine> engine; ///< Null until the first volume has loaded.
    std::vector<float> value_sample;
    Shot shot;
    Launch launch{};      ///< Always legal.
    Block typed_block{0}; ///< What the launch panel shows, which may not be.
    Rescale typed_rescale;
    bool continuous = false;
    bool try_interop = true;
    bool wants_screenshot = false;
    bool wants_sweep_tab = false;
    Overlay overlay_kind = Overlay::none;

    Loader loader;
    std::optional<LoadResult> failed_load; ///< Until the user has answered it.
    LiveImage live;
    FrameLog log;
    BlockTrial trial;
    BlockOverlay overlay;
    std::string message;
    bool message_is_error = false;

    FrameRequest request() const { return {shot, launch}; }
    /// The last part of the input's path.
    std::string input_name() const;

    void open(const io::Input& input, bool is_guess = false);
    void calibrate(const std::string& calibration);
    void use_layout(Layout layout);
    void carry_on_without_gpu(const std::string& why);
    void adopt(LoadResult result);
    void restart_frames();
    /// Takes up the times, sweep and overlay that have come in. Throws GpuError if the GPU has failed.
    void poll_measurements();

    /// Takes the block up if the device can launch it.
    void type_block(Block block);
    void sweep_blocks();
    /// Keeps the field of view across the shorter side.
    void resize(glm::ivec2 size);
    void look_from(Side side);
    void reset_view();
    void fit_window();
    void say(std::string text, bool is_error = false);
};

} // namespace raydepth::app
