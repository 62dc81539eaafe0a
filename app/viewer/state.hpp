#pragma once

#include "app/settings.hpp"
#include "app/viewer/angle_trial.hpp"
#include "app/viewer/block_overlay.hpp"
#include "app/viewer/block_trial.hpp"
#include "app/viewer/displays.hpp"
#include "app/viewer/findings.hpp"
#include "app/viewer/frame_log.hpp"
#include "app/viewer/live_image.hpp"
#include "app/viewer/live_slices.hpp"
#include "app/viewer/loader.hpp"
#include "app/viewer/preferences.hpp"
#include "app/viewer/rest.hpp"
#include "app/viewer/slice_views.hpp"
#include "app/viewer/viewer.hpp"
#include "app/viewer/voxel_trial.hpp"

#include <memory>
#include <optional>
#include <set>
#include <string>

namespace raydepth::app {

/// What is on show below the views.
enum class Drawer : std::uint8_t { closed, probe, angles };

enum class Dialog : std::uint8_t { none, export_image, shortcuts };

struct Export {
    std::filesystem::path path;
    glm::ivec2 size;
    bool annotated;
};

/// All that the viewer shows and its panels edit.
struct State {
    /// The study that is open or on its way, the display of depth, and the view that a reset returns to.
    Settings settings;
    Preferences preferences;
    Displays displays;
    std::shared_ptr<const Study> study;   ///< Null until the first volume has loaded.
    std::shared_ptr<const Engine> engine; ///< The study's.
    std::vector<float> value_sample;
    Shot shot;
    Launch launch{};      ///< Always legal, as is the voxel block.
    Block typed_block{0}; ///< What the launch panel shows, which may not be.
    VoxelBlock voxel_block{0};
    VoxelBlock typed_voxel_block{0};
    Rescale typed_rescale;
    bool continuous = false;
    bool try_interop = true;
    bool wants_screenshot = false;
    bool wants_depth_volume = false;
    bool wants_mesh = false;
    std::optional<Export> wanted_export;
    bool wants_to_quit = false;
    bool is_revision_due = false; ///< Unlike `revise`, this lets the load that is under way finish, as a drag needs.
    bool wants_sweep_tab = false;
    bool wants_beam_view = false; ///< Once the study that is on its way has come.
    Statistic angle_statistic = Statistic::mean;
    Overlay overlay_kind = Overlay::none;
    std::optional<Pane> maximised;
    bool panels_hidden = false;
    Page page = Page::launch;
    Drawer drawer = Drawer::closed;
    Dialog dialog = Dialog::none;
    SliceViews views;
    std::set<std::string> toggled_structures; ///< Those that are outlined, or not, against the default.
    glm::dvec2 probe_mm{0};                   ///< Right of and above the isocenter.

    Loader loader;
    std::optional<LoadResult> failed_load; ///< Until the user has answered it.
    LiveImage live;
    LiveSlices slices;
    Findings findings;
    FrameLog log;
    BlockTrial trial;
    VoxelTrial voxel_trial;
    AngleTrial angle_trial;
    BlockOverlay overlay;
    Rest<std::pair<Shot, LiveSlices::Planes>> rest;
    std::string message;
    bool message_is_error = false;

    FrameRequest request() const { return {shot, launch}; }
    bool is_outlined(const Structure& structure) const;
    Scene scene() const;
    /// What a saved result records. `block` is empty where none was used.
    io::Provenance provenance(const std::string& block = {}) const;
    io::Provenance picture_provenance(const Look& look) const;
    /// The one that saves the picture.
    std::string command() const;
    Display display(const Look& look) const;
    Display display() const { return display(shot.look); }
    void set_display(const Display& changed);
    bool wants_picture() const { return maximised.value_or(Pane::beam) == Pane::beam || wants_screenshot; }
    /// The last part of the input's path.
    std::string input_name() const;

    /// Takes up what the command line and the preferences say, and opens the first CT.
    void begin();
    void open(const io::Input& input, bool is_guess = false);
    /// Loads what `settings` now asks for, with the volume that is open.
    void revise();
    void calibrate(const std::string& calibration);
    void carry_on_without_gpu(const std::string& why);
    void adopt(LoadResult result);
    void restart_frames();
    /// Takes up all that has come in from the background, and starts what is due. Throws GpuError if the GPU has
    /// failed.
    void poll_measurements();
    /// Whether all that is on screen is final.
    bool is_settled() const;

    /// Each takes the block up if the device can launch it.
    void type_block(Block block);
    void type_block(VoxelBlock block);
    void sweep_blocks();
    void choose_mode(Mode mode);
    void look_from(Side side);
    void reset_view();
    void fit_window();
    /// Call it when a frame has come, before that is drawn.
    void fit_new_look();
    void measure_angles() { angle_trial.start(study, shot, provenance()); }
    /// Closes it if it is open already.
    void toggle(Drawer wanted);
    void say(std::string text, bool is_error = false);
    /// Under a new name in the working folder.
    void save_csv(const std::string& text);
    /// What `adopt` does for a volume that is new.
    void take_up_volume(const LoadResult& result, bool is_first);
};

} // namespace raydepth::app
