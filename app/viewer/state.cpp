#include "app/viewer/state.hpp"

#include "engine/provenance.hpp"
#include "io/output_file.hpp"
#include "io/text.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <filesystem>

namespace raydepth::app {

bool State::is_outlined(const Structure& structure) const {
    const bool is_usual = structure.kind != "EXTERNAL" && structure.kind != "SUPPORT";
    return structure.problem.empty() && is_usual != toggled_structures.contains(structure.id);
}

Scene State::scene() const {
    Scene shown{study, shot};
    std::ranges::copy_if(study->records().structures, std::back_inserter(shown.structures),
                         [this](const Structure& structure) { return is_outlined(structure); });
    return shown;
}

io::Provenance State::provenance(const std::string& block) const {
    io::Provenance about = provenance_of(*study, block);
    about.uncalibrated = settings.display.uncalibrated;
    return about;
}

std::string State::input_name() const {
    return io::leaf_name(study->request().input.location);
}

void State::open(const io::Input& input, bool is_guess) {
    // Plans, structures and comparisons were chosen for the CT that is open.
    if (study && study->request().input.location != input.location)
        settings.study = {.calibration = settings.study.calibration};
    settings.study.input = input;
    settings.study.lists_records = settings.study.any_beam_will_do = true;
    loader.start({.request = settings.study, .machine = settings.machine, .is_guess = is_guess});
}

void State::revise() {
    loader.start({settings.study, settings.machine, study});
}

void State::calibrate(const std::string& calibration) {
    settings.study.calibration = calibration;
    revise();
}

void State::carry_on_without_gpu(const std::string& why) {
    log.clear();
    trial = {};
    voxel_trial = {};
    angle_trial = {};
    live.use(nullptr, false);
    settings.machine.gpu_failure = why;
    revise();
}

void State::adopt(LoadResult result) {
    const std::shared_ptr<const Study> before = std::exchange(study, std::move(result.study));
    const std::shared_ptr<const Engine> engine_before = std::exchange(engine, study->shared_engine());
    if (result.window_mm && (before || !settings.display.window_mm)) settings.display.window_mm = result.window_mm;
    settings.display.is_difference = study->compares();

    if (!before || &before->engine().volume() != &engine->volume()) {
        take_up_volume(result, !before);
    } else if (std::exchange(wants_beam_view, false)) {
        settings.request = {.interpolation = shot.interpolation};
        reset_view();
    }
    if (const auto& target = study->target();
        target && (!before || before->request().target != study->request().target))
        views.move_crosshair(study->grid(), study->grid().patient_from_index(glm::round(target->mask->centre())));

    if (!engine_before || engine_before->backend_kind() != engine->backend_kind()) {
        launch = {engine->preferred_block()};
        voxel_block = engine->backend().preferred_voxel_block();
        type_block(settings.block.value_or(launch.block));
        type_block(settings.voxel_block.value_or(voxel_block));
    }
    if (engine != engine_before) {
        say("");
        trial = {};
        voxel_trial = {};
        overlay = {};
    }
    restart_frames();
}

void State::take_up_volume(const LoadResult& result, bool is_first) {
    value_sample = result.value_sample;
    typed_rescale = study->request().input.rescale.value_or(Rescale{});
    settings.display.uncalibrated = result.load.is_guess;
    // A place that the command line gave was meant for the volume that it named.
    if (!is_first) settings.request = {.interpolation = shot.interpolation};
    toggled_structures.clear();
    angle_trial = {};
    views.wash.window_hu = engine->calibration().is_identity() ? glm::vec2(0, 2) : Wash{}.window_hu;
    reset_view();
}

void State::restart_frames() {
    log.clear();
    live.use(study, try_interop);
}

void State::poll_measurements() {
    log.collect();
    trial.poll();
    voxel_trial.poll();
    angle_trial.poll();
    if (live.shows(request()) && study->is_plain()) overlay.update(engine, {request(), overlay_kind});
    if (!study || study->machine().gpu_failure != settings.machine.gpu_failure) return;

    LiveSlices::Planes planes;
    for (std::size_t view = 0; view < planes.size(); ++view)
        planes.at(view) = views.plane(study->grid(), static_cast<Cut>(view));
    rest.watch({shot, planes});
    const Scene shown = scene();
    slices.update(shown, planes, rest.is_moving());
    findings.update(shown, drawer == Drawer::probe ? std::optional(probe_mm) : std::nullopt, rest.is_moving());
}

bool State::is_settled() const {
    return (live.shows(request()) || maximised.value_or(Pane::beam) != Pane::beam) && study && slices.is_settled() &&
           findings.is_settled() && !log.is_waiting();
}

void State::type_block(Block block) {
    typed_block = block;
    if (!why_illegal(block, shot.size, engine->backend().limits())) launch.block = block;
}

void State::type_block(VoxelBlock block) {
    typed_voxel_block = block;
    if (!why_illegal(block, study->grid().size, engine->backend().limits())) voxel_block = block;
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
    shot = study->shots(settings.request).front();
    views.reset(study->grid(), shot.isocenter_mm);
}

void State::fit_window() {
    if (live.shown()) settings.display.window_mm = fitting_window_mm(live.image().read_back(), study->compares());
}

void State::toggle(Drawer wanted) {
    drawer = drawer == wanted ? Drawer::closed : wanted;
    if (drawer == Drawer::angles && !angle_trial.is_running() && !angle_trial.is_of(study, shot)) measure_angles();
}

void State::say(std::string text, bool is_error) {
    message = std::move(text);
    message_is_error = is_error;
}

void State::save_csv(const std::string& text) {
    try {
        const auto write = [&](const std::filesystem::path& path) { io::write_text(path, text); };
        say(fmt::format("Saved {}", io::write_under_new_name({".csv"}, write).front().string()));
    } catch (const std::exception& error) {
        say(error.what(), true);
    }
}

} // namespace raydepth::app
