#pragma once

#include "app/viewer/job.hpp"

#include <optional>
#include <utility>

namespace raydepth::app {

/// Keeps a result up with a request that may change every frame, one job at a time.
template <class Request, class Result>
class Follower {
public:
    /// Call once a frame. `work` takes the request and a std::stop_token. A quick job is left to finish when it is out
    /// of date, or a steady drag would never show one; a slow one is stopped. Returns whether a new result has come.
    template <class Work>
    bool follow(const Request& wanted, bool is_slow, const Work& work) {
        if (job_is_slow_ && job_.active() && started_ != wanted) job_.cancel();
        const bool has_come = job_.finished() && take();
        if (job_.active() || shows(wanted)) return has_come;
        started_ = wanted;
        job_is_slow_ = is_slow;
        job_ = Job<Result>::start(
            [wanted, work = std::decay_t<Work>(work)](const std::stop_token& stop) { return work(wanted, stop); });
        return has_come;
    }

    bool shows(const Request& request) const { return shown_ == request; }
    /// The latest, which may be of an earlier request.
    const Result& result() const { return result_; }

private:
    bool take() {
        if (job_.cancelled()) {
            job_ = {};
            return false;
        }
        result_ = job_.take();
        shown_ = std::exchange(started_, std::nullopt);
        return true;
    }

    std::optional<Request> started_;
    std::optional<Request> shown_;
    Result result_{};
    bool job_is_slow_ = false;
    Job<Result> job_;
};

} // namespace raydepth::app
