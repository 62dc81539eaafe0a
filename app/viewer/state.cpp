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

io::Provenance State::picture_provenance(const Look& look) const {
    io::Provenance about = provenance_of(*study, size_text(launch.block), look, scene().structures);
    about.uncalibrated = settings.display.uncalibrated;
    return about;
}

std::string State::command() const {
    return command_for(*study, shot, display(), scene().structures);
}

Display State::display(const Look& look) const {
    return look.mode == Mode::depth ? settings.display : displays.of(look.quantity(), settings.display);
}

void State::set_display(const Display& changed) {
    if (shot.look.mode == Mode::depth) {
        settings.display = changed;
    } else {
        displays.take(changed);
    }
}

std::string State::input_name() const {
    return io::leaf_name(study->request().input.location);
}

void State::begin() {
    const StudyRequest& study_request = settings.study;
    Display& depth = settings.display;
    shot.look = settings.request.look;
    page = preferences.page;
    if (!study_request.plan.empty() || !study_request.beam.empty() || !study_request.target.empty()) page = Page::plan;
    if (!study_request.other.empty() || study_request.shift_mm) page = Page::compare;
    if (shot.look.mode != Mode::depth) {
        page = Page::picture;
        displays.take({std::exchange(depth.colour_map, {}), std::exchange(depth.window_ends, {}), 0, true, false,
                       shot.look.quantity()});
    }
    if (!depth.colour_map) depth.colour_map = preferences.depth_colours;
    open(study_request.input);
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
    is_revision_due = false;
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
    if (result.window_mm && (before || !settings.display.window_ends)) settings.display.window_ends = result.window_mm;
    settings.display.quantity = study->quantity({});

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
    if (!is_first) {
        settings.request = {.interpolation = shot.interpolation};
        displays.forget_windows();
    }
    if (result.load.is_guess) page = Page::ct;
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
    if (live.shows(request()) && study->is_plain(shot.look)) overlay.update(engine, {request(), overlay_kind});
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
    return (live.shows(request()) || !wants_picture()) && study && slices.is_settled() && findings.is_settled() &&
           !log.is_waiting();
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
    page = Page::launch;
    wants_sweep_tab = true;
    trial.start(engine, shot);
}

void State::choose_mode(Mode mode) {
    shot.look.mode = mode;
    log.clear();
    if (maximised) maximised = Pane::beam;
    if (mode != Mode::depth) page = Page::picture;
}

void State::look_from(Side side) {
    shot.angles = angles_of(anatomical(side), shot.position);
}

void State::reset_view() {
    settings.request.size = shot.size;
    settings.request.look = shot.look;
    shot = study->shots(settings.request).front();
    views.reset(study->grid(), shot.isocenter_mm);
}

void State::fit_window() {
    const std::optional<FrameRequest>& shown = live.shown();
    if (!shown || !is_measure(shown->shot.look.quantity())) return;
    const Look& look = shown->shot.look;
    if (look.mode == Mode::depth) {
        settings.display.window_ends = fitting_window(live.image().read_back(), settings.display.quantity);
    } else {
        displays.fit(look, shown->launch.draft, live.image().read_back());
    }
}

void State::fit_new_look() {
    const std::optional<FrameRequest>& shown = live.shown();
    if (shown && shown->shot.look.mode != Mode::depth && displays.needs_fitting(shown->shot.look, shown->launch.draft))
        fit_window();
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
