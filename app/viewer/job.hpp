#pragma once

#include <GLFW/glfw3.h>

#include <chrono>
#include <future>
#include <stop_token>
#include <thread>

namespace raydepth::app {

/// Work on another thread, which wakes the window when it is done. Destroying it asks the work to stop, and waits.
template <class Result>
class Job {
public:
    Job() = default;

    /// `work` takes a std::stop_token.
    template <class Work>
    static Job start(Work work) {
        std::packaged_task<Result(std::stop_token)> task(std::move(work));
        Job job;
        job.result_ = task.get_future();
        job.thread_ = std::jthread([task = std::move(task)](const std::stop_token& stop) mutable {
            task(stop);
            glfwPostEmptyEvent();
        });
        return job;
    }

    /// From its start until its result is taken.
    bool active() const { return result_.valid(); }
    bool finished() const { return active() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    /// Throws whatever the work threw.
    Result take() { return result_.get(); }

    void cancel() { thread_.request_stop(); }
    bool cancelled() const { return thread_.get_stop_token().stop_requested(); }

private:
    std::future<Result> result_;
    std::jthread thread_;
};

} // namespace raydepth::app
