#pragma once

#include "app/viewer/job.hpp"
#include "core/stopwatch.hpp"
#include "engine/study.hpp"

#include <exception>
#include <memory>
#include <optional>

namespace raydepth::app {

/// A change of what the rays go through.
struct Load {
    StudyRequest request;
    Machine machine;
    std::shared_ptr<const Study> earlier; ///< Null if the volume is to be read anew.
    bool is_guess = false;                ///< The input's rescale is a proposal that the user has not accepted.
};

struct LoadResult {
    Load load;
    std::shared_ptr<const Study> study; ///< Null after a failure.
    std::optional<glm::vec2>
        window_mm;                   ///< Set if the values are of a new kind. It fits them from the front and the side.
    std::vector<float> value_sample; ///< Of a new volume.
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
    /// Most changes are over before a progress bar could be read.
    bool is_slow() const { return is_busy() && since_start_.elapsed_ms() > 150; }
    const Progress& progress() const { return *progress_; }

private:
    std::optional<Load> next_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    Stopwatch since_start_;
    Job<LoadResult> job_;
};

} // namespace raydepth::app
