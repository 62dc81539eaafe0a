#include "app/viewer/loader.hpp"

#include "engine/measure.hpp"

namespace raydepth::app {
namespace {

/// One window for the whole orbit, so that a colour keeps its meaning as the view turns.
glm::vec2 orbit_window_mm(const Study& study) {
    constexpr float least_change_mm = 10; // A shift starts from nothing, and is dragged from there.
    std::vector<float> depth_mm;
    for (const Side side : {Side::ap, Side::left}) {
        const Shot shot = ShotRequest{.side = side, .size = {64, 64}}.resolve(study.engine().volume()).front();
        std::vector<float> map_mm(shot.pixel_count());
        measure_maps(study, {&shot, 1}, {study.engine().preferred_block()}, map_mm);
        depth_mm.insert(depth_mm.end(), map_mm.begin(), map_mm.end());
    }
    const glm::vec2 window_mm = fitting_window(depth_mm, study.quantity({}), 0.02);
    return study.compares() ? std::max(window_mm.y, least_change_mm) * glm::vec2(-1, 1) : window_mm;
}

LoadResult carry_out(const Load& load, Progress& progress) {
    LoadResult result{load};
    try {
        const Study* earlier = load.earlier.get();
        const auto study = std::make_shared<const Study>(Study::open(load.request, load.machine, progress, earlier));
        const bool is_new = earlier == nullptr || &earlier->engine().volume() != &study->engine().volume();
        if (is_new) result.value_sample = sorted_sample(study->engine().volume(), 1 << 16);
        if (is_new || earlier->compares() != study->compares() || earlier->request().other != load.request.other)
            result.window_mm = orbit_window_mm(*study);
        result.study = study;
    } catch (const std::exception&) {
        result.failure = std::current_exception();
    }
    return result;
}

} // namespace

void Loader::start(Load load) {
    if (!is_busy()) since_start_ = {};
    cancel();
    next_ = std::move(load);
}

void Loader::cancel() {
    next_.reset();
    job_.cancel();
}

std::optional<LoadResult> Loader::poll() {
    if (job_.finished()) {
        LoadResult result = job_.take();
        if (!job_.cancelled()) return result;
    }
    if (!next_ || job_.active()) return std::nullopt;
    progress_ = std::make_shared<Progress>();
    job_ = Job<LoadResult>::start([load = std::move(*next_), progress = progress_](const std::stop_token& stop) {
        const std::stop_callback pass_on(stop, [&] { progress->cancel(); });
        return carry_out(load, *progress);
    });
    next_.reset();
    return std::nullopt;
}

} // namespace raydepth::app
