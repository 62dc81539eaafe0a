#pragma once

#include "cuda/check.hpp"
#include "cuda/devices.hpp"

#include <optional>

namespace raydepth::cuda {

/// A display's watchdog kills launches that last seconds, so more rays than any screen has pixels are cast in bands.
inline constexpr int max_launch_rays = 1 << 24;

using Stream = Handle<cudaStream_t, cudaStreamDestroy>;

inline Stream open_stream(int device) {
    warm_up(device);
    Stream stream;
    check(cudaStreamCreateWithFlags(stream.out(), cudaStreamNonBlocking), "creating a stream");
    return stream;
}

/// Two events around whatever `queue` puts on the stream.
class StreamTimer {
public:
    template <class Queue>
    StreamTimer(cudaStream_t stream, Queue queue) {
        check(cudaEventCreate(start_.out()), "creating an event");
        check(cudaEventCreate(finish_.out()), "creating an event");
        check(cudaEventRecord(start_.get(), stream), "timing a launch");
        queue();
        check(cudaEventRecord(finish_.get(), stream), "timing a launch");
    }

    /// Empty until the work is done. It never waits.
    std::optional<double> elapsed_ms() const {
        float ms = 0;
        const cudaError_t status = cudaEventElapsedTime(&ms, start_.get(), finish_.get());
        if (!succeeded(status) && status == cudaErrorNotReady) return std::nullopt;
        check(status, "casting rays");
        return ms;
    }

    double wait_ms() const {
        check(cudaEventSynchronize(finish_.get()), "casting rays");
        return elapsed_ms().value_or(0);
    }

private:
    Handle<cudaEvent_t, cudaEventDestroy> start_;
    Handle<cudaEvent_t, cudaEventDestroy> finish_;
};

} // namespace raydepth::cuda
