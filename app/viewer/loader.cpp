#include "app/viewer/loader.hpp"

namespace raydepth::app {
namespace {

/// One window for the whole orbit, so that a colour keeps its meaning as the view turns.
glm::vec2 orbit_window_mm(const Engine& engine) {
    std::vector<float> depth_mm;
    for (const Side side : {Side::ap, Side::left}) {
        const Shot shot = ShotRequest{.side = side, .size = {64, 64}}.resolve(engine.volume()).front();
        std::ranges::copy(engine.render(shot), std::back_inserter(depth_mm));
    }
    return fitting_window_mm(depth_mm, 0.02);
}

} // namespace

void Loader::start(Load load) {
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
        LoadResult result{load};
        try {
            const auto engine = std::make_shared<const Engine>(load.make_engine(*progress));
            result.window_mm = orbit_window_mm(*engine);
            result.value_sample = sorted_sample(engine->volume(), 1 << 16);
            result.engine = engine;
        } catch (const std::exception&) {
            result.failure = std::current_exception();
        }
        return result;
    });
    next_.reset();
    return std::nullopt;
}

} // namespace raydepth::app
