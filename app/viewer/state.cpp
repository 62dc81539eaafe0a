#include "app/viewer/state.hpp"

#include "io/calibration_file.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <filesystem>

namespace raydepth::app {

std::string State::input_name() const {
    const std::filesystem::path path = std::filesystem::absolute(settings.input.location).lexically_normal();
    return io::printable((path.has_filename() ? path : path.parent_path()).filename().string());
}

void State::open(const io::Input& input, bool is_guess) {
    const auto make_engine = [input, chosen = settings](Progress& progress) {
        return Engine::open(input, io::read_calibration(chosen.calibration), chosen.machine, progress);
    };
    loader.start({input, settings.calibration, true, make_engine, is_guess});
}

void State::calibrate(const std::string& calibration) {
    loader.start({settings.input, calibration, false,
                  [calibration, earlier = engine, machine = settings.machine](Progress& progress) {
                      progress.begin("Calibrating", 0);
                      return earlier->rebuilt(io::read_calibration(calibration), machine);
                  }});
}

void State::use_layout(Layout layout) {
    settings.machine.layout = layout;
    loader.start({settings.input, settings.calibration, false,
                  [earlier = engine, machine = settings.machine](Progress& progress) {
                      progress.begin("Making textures", 0);
                      return earlier->rebuilt(earlier->calibration(), machine);
                  }});
}

void State::carry_on_without_gpu(const std::string& why) {
    log.clear();
    trial = {};
    live.use(nullptr, false);
    loader.start({settings.input, settings.calibration, false, [why, failed = engine](Progress& progress) {
                      progress.begin("Moving to the CPU", 0);
                      return failed->moved_to_cpu(why);
                  }});
}

void State::adopt(LoadResult result) {
    const bool is_first = !engine;
    const bool keeps_backend = engine && engine->backend_kind() == result.engine->backend_kind();
    engine = std::move(result.engine);
    settings.input = result.load.input;
    settings.calibration = result.load.calibration;
    value_sample = std::move(result.value_sample);
    if (result.load.is_new_volume) {
        typed_rescale = settings.input.rescale.value_or(Rescale{});
        settings.display.uncalibrated = result.load.is_guess;
        // A place or a window that the command line gave was meant for the volume that it named.
        if (!is_first) settings.request = {.interpolation = shot.interpolation};
        if (!is_first || !settings.display.window_mm) settings.display.window_mm = result.window_mm;
        reset_view();
    }
    if (!keeps_backend) {
        launch = {engine->preferred_block()};
        type_block(settings.block.value_or(launch.block));
    }
    say("");
    trial = {};
    overlay = {};
    restart_frames();
}

void State::restart_frames() {
    log.clear();
    live.use(engine, try_interop);
}

void State::poll_measurements() {
    log.collect();
    trial.poll();
    if (live.shows(request())) overlay.update(engine, {request(), overlay_kind});
}

void State::type_block(Block block) {
    typed_block = block;
    if (!why_illegal(block, shot.size, engine->backend().limits())) launch.block = block;
}

void State::sweep_blocks() {
    continuous = false; // Its frames would be timed along with the sweep's.
    wants_sweep_tab = true;
    trial.start(engine, shot);
}

void State::resize(glm::ivec2 size) {
    if (size == shot.size) return;
    const double growth = static_cast<double>(std::min(size.x, size.y)) / std::min(shot.size.x, shot.size.y);
    shot.pixel_mm = std::clamp(shot.pixel_mm / growth, min_pixel_mm, max_pixel_mm);
    shot.size = size;
}

void State::look_from(Side side) {
    shot.angles = angles_of(anatomical(side), shot.position);
}

void State::reset_view() {
    settings.request.size = shot.size;
    shot = settings.request.resolve(engine->volume()).front();
}

void State::fit_window() {
    if (live.shown()) settings.display.window_mm = fitting_window_mm(live.image().read_back());
}

void State::say(std::string text, bool is_error) {
    message = std::move(text);
    message_is_error = is_error;
}

} // namespace raydepth::app
