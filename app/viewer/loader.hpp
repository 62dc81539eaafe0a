#pragma once

#include "app/settings.hpp"
#include "app/viewer/job.hpp"
#include "engine/engine.hpp"

#include <exception>
#include <functional>
#include <memory>
#include <optional>

namespace raydepth::app {

/// A change of what the rays go through.
struct Load {
    io::Input input;
    std::string calibration;
    bool is_new_volume = false;
    std::function<Engine(Progress&)> make_engine;
};

struct LoadResult {
    Load load;
    std::shared_ptr<const Engine> engine; ///< Null after a failure.
    glm::vec2 window_mm{0};               ///< Fits the volume from the front and from the side.
    std::exception_ptr failure;
};

/// Runs loads in the background, one at a time.
class Loader {
public:
    /// Takes the place of any load that is under way.
    void start(Load load);
    void cancel();

    /// Call once a frame.
    std::optional<LoadResult> poll();

    bool is_busy() const { return job_.active() || next_.has_value(); }
    const Progress& progress() const { return *progress_; }

private:
    std::optional<Load> next_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    Job<LoadResult> job_;
};

} // namespace raydepth::app
