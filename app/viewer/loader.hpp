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
    bool is_guess = false; ///< The input's rescale is a proposal that the user has not accepted.
};

struct LoadResult {
    Load load;
    std::shared_ptr<const Engine> engine; ///< Null after a failure.
    glm::vec2 window_mm{0};               ///< Fits the volume from the front and from the side.
    std::vector<float> value_sample;
    std::exception_ptr failure;

    /// The failure, if it is of this kind.
    template <class Kind>
    std::optional<Kind> failure_as() const {
        try {
            std::rethrow_exception(failure);
        } catch (const Kind& error) {
            return error;
        } catch (const std::exception&) {
            return std::nullopt;
        }
    }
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
