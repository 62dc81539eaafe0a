#include "app/viewer/viewer.hpp"

#include "app/viewer/navigation.hpp"
#include "app/viewer/panels/interface.hpp"
#include "app/viewer/saver.hpp"
#include "app/viewer/state.hpp"
#include "app/viewer/window.hpp"
#include "io/text.hpp"
#include "renderer/presenter.hpp"

#include <algorithm>

namespace raydepth::app {
namespace {

class Viewer {
public:
    Viewer(const Settings& settings, const ViewerOptions& options, const Preferences& preferences)
        : options_(options), window_(options.window_size, preferences.window_size),
          state_{.settings = settings,
                 .preferences = preferences,
                 .try_interop = options.interop,
                 .maximised = options.maximised} {
        if (settings.machine.backend != BackendKind::cpu)
            state_.settings.machine.cuda_device = display_gpu().value_or(0);
        // Wherever the mouse happens to rest, it should leave no mark on an unattended screenshot or timing.
        if (options.is_unattended()) ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;
        state_.begin();
    }

    /// Returns the preferences as the user left them. `problem` is shown once there is a picture.
    Preferences run(std::string problem) {
        while (!window_.should_close() && !done_) {
            window_.wait(longest_sleep_s());
            if (window_.is_visible()) frame();
            if (state_.engine && !problem.empty()) state_.say(std::exchange(problem, ""), true);
        }
        if (!options_.window_size) state_.preferences.window_size = window_.size();
        return state_.preferences;
    }

private:
    /// Empty when nothing is going on, so that an idle window costs nothing.
    std::optional<double> longest_sleep_s() const {
        constexpr double progress_bar_s = 0.1, timers_s = 0.02;
        std::optional<double> sleep_s =
            state_.wants_picture() ? state_.live.seconds_until_due(state_.continuous) : std::nullopt;
        const auto wake_within = [&](double seconds) { sleep_s = std::min(sleep_s.value_or(seconds), seconds); };
        if (state_.loader.is_busy() || state_.trial.is_running() || state_.angle_trial.is_running())
            wake_within(progress_bar_s);
        if (state_.log.is_waiting()) wake_within(timers_s);
        if (state_.is_revision_due && !state_.loader.is_busy()) wake_within(0);
        if (was_moving_) wake_within(state_.rest.seconds_left());
        return sleep_s;
    }

    void frame() {
        renderer::GlMoment start = renderer::GlMoment::now();
        take_drops();
        window_.begin_frame(state_.preferences.zoom);
        const Interface::Viewports viewports = interface_.lay_out(state_, window_.framebuffer_size());
        take_load();
        interface_.take_input(state_);
        if (options_.report_times && state_.engine) turn_and_time();

        // The rays go first, so that the GPU casts them while the panels are laid out.
        std::optional<FrameClocks> clocks;
        if (state_.wants_picture())
            surviving_the_gpu([&] { clocks = state_.live.update(state_.request(), state_.continuous); });
        if (clocks) state_.fit_new_look();
        was_moving_ = state_.rest.is_moving();
        surviving_the_gpu([&] { state_.poll_measurements(); });
        was_moving_ = was_moving_ || state_.rest.is_moving();
        draw_views(viewports);
        saver_.take_if_wanted(state_);
        saver_.report(state_);
        interface_.draw(state_);
        Window::draw_interface();
        if (clocks) state_.log.add(std::move(*clocks), std::move(start), renderer::GlMoment::after_queued_work());

        // By the time that the frame's clocks have been read, the panels show its times.
        if (!options_.screenshot.empty() && !clocks && state_.is_settled()) {
            save_window(options_.screenshot, window_.framebuffer_size());
            done_ = true;
        }
        window_.swap();
        window_.set_title(interface_.title(state_));
        done_ = done_ || state_.wants_to_quit;
    }

    void turn_and_time() {
        constexpr std::size_t frames = 120;
        const FrameLog& log = state_.log;
        state_.continuous = true;
        orbit(state_.shot, {state_.shot.size.y / 80.0, 0});
        if (log.frames().size() < frames) return;
        options_.report_times({state_.live.path_name(), state_.shot.size, log.frames().back().size,
                               log.typical(&FrameTimes::kernel_ms, frames), log.typical(&FrameTimes::upload_ms, frames),
                               log.typical(&FrameTimes::whole_ms, frames)});
        done_ = true;
    }

    void take_drops() {
        const std::vector<std::string> dropped = window_.take_dropped();
        if (dropped.empty()) return;
        // Any one slice stands for its series.
        const std::string& path = dropped.front();
        const bool is_table = std::ranges::any_of(std::array{".csv", ".tsv", ".txt", ".hlut"},
                                                  [&](const char* ending) { return io::has_extension(path, ending); });
        if (is_table && state_.engine) {
            state_.calibrate(path);
        } else {
            state_.open({path});
        }
    }

    void take_load() {
        std::optional<LoadResult> result = state_.loader.poll();
        if (result && result->study) {
            state_.adopt(std::move(*result));
            return;
        }
        if (state_.is_revision_due && !state_.loader.is_busy() && !result) state_.revise();
        // What was asked for has failed, or been cancelled.
        if (state_.study && !state_.loader.is_busy()) {
            state_.settings.study = state_.study->request();
            state_.wants_beam_view = false;
        }
        if (!result) return;
        if (const auto not_hu = result->failure_as<NotInHu>(); not_hu && not_hu->proposal) {
            state_.settings.study = result->load.request;
            result->load.request.input.rescale = not_hu->proposal;
            state_.open(result->load.request.input, true);
            return;
        }
        // An input that the command line got wrong is the command line's to report.
        const bool is_first_try = !state_.engine && !std::exchange(has_asked_, true);
        if (options_.is_unattended() || (is_first_try && !result->failure_as<io::ChoiceNeeded>()))
            std::rethrow_exception(result->failure);
        state_.failed_load = std::move(result);
    }

    template <class Action>
    void surviving_the_gpu(Action action) {
        try {
            action();
        } catch (const GpuError& error) {
            if (state_.settings.machine.backend == BackendKind::cuda) throw;
            state_.carry_on_without_gpu(error.what());
        } catch (const Error& error) {
            // Such as too little memory for what a mode prepares.
            if (state_.shot.look.mode == Mode::depth) throw;
            state_.choose_mode(Mode::depth);
            state_.say(error.what(), true);
        }
    }

    void draw_views(const Interface::Viewports& viewports) {
        const std::optional<FrameRequest>& shown = state_.live.shown();
        // A lone map and the panels cover the window, unless rounding to scaled pixels leaves a seam between them.
        if (!shown || state_.maximised != Pane::beam ||
            glm::vec2(ImGui::GetIO().DisplayFramebufferScale) != glm::vec2(1))
            renderer::clear_window(window_.framebuffer_size());
        const auto field_mm = [](const Shot& shot) { return glm::dvec2(shot.size) * shot.pixel_mm; };
        if (shown && viewports[0].size.x > 0)
            presenter_.draw(state_.live.image(), field_mm(state_.shot) / field_mm(shown->shot), viewports[0],
                            state_.display(shown->shot.look));
        for (std::size_t view = 0; view + 1 < viewports.size(); ++view) {
            if (const LiveSlices::Images* images = state_.slices.images(view);
                images != nullptr && viewports.at(view + 1).size.x > 0)
                presenter_.draw_slice(images->hu, images->depth_mm, viewports.at(view + 1), state_.settings.display,
                                      state_.views.wash);
        }
    }

    ViewerOptions options_;
    Window window_; // First, so that its OpenGL context outlives everything below.
    renderer::Presenter presenter_;
    State state_;
    Interface interface_;
    Saver saver_;
    bool was_moving_ = false; ///< In the last frame, so that one more is due once things rest.
    bool has_asked_ = false;
    bool done_ = false;
};

} // namespace

void run_viewer(const Settings& settings, const ViewerOptions& options) {
    // An unattended run gives the same result whoever starts it.
    std::optional<Preferences> saved;
    std::string problem;
    try {
        if (!options.is_unattended()) saved = Preferences::read();
    } catch (const Error& error) {
        problem = error.what();
    }
    const Preferences left = Viewer(settings, options, saved.value_or(Preferences{})).run(problem);
    try {
        if (saved && left != saved) left.save();
    } catch (const std::exception& error) {
        options.warn(fmt::format("the preferences could not be saved: {}", error.what()));
    }
}

} // namespace raydepth::app
