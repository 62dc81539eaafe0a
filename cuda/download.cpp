#include "cuda/download.hpp"

#include "cuda/check.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>

namespace raydepth::cuda {
namespace {

constexpr std::size_t stage_bytes = std::size_t{8} << 20;

bool is_on_gpu(const void* address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "asking where memory lies");
    return attributes.type == cudaMemoryTypeDevice;
}

void copy_on_all_threads(const std::byte* source, std::span<std::byte> target) {
    // The caller holds locks, so it must not take up unrelated tasks while it waits.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, target.size(), 1 << 18), [&](const auto& range) {
            std::copy_n(source + range.begin(), range.size(), &target[range.begin()]);
        });
    });
}

/// The driver fills ordinary memory on one thread, page fault by page fault. Here one pinned stage is filled by the GPU
/// while all threads empty the other.
void download_in_stages(std::span<std::byte> target, const std::byte* on_device, cudaStream_t stream) {
    static std::mutex mutex;
    static Handle<void*, cudaFreeHost> stages;
    const std::scoped_lock lock(mutex);
    if (stages.get() == nullptr)
        check(cudaHostAlloc(stages.out(), 2 * stage_bytes, cudaHostAllocPortable), "pinning host memory");
    const auto part = [&](std::size_t first) {
        return target.subspan(first, std::min(stage_bytes, target.size() - first));
    };
    const auto stage = [&](std::size_t first) {
        return static_cast<std::byte*>(stages.get()) + first % (2 * stage_bytes);
    };
    for (std::size_t first = 0; first < target.size() + stage_bytes; first += stage_bytes) {
        if (first < target.size())
            check(cudaMemcpyAsync(stage(first), on_device + first, part(first).size(), cudaMemcpyDeviceToHost, stream),
                  "copying from the GPU");
        if (first > 0) copy_on_all_threads(stage(first - stage_bytes), part(first - stage_bytes));
        check(cudaStreamSynchronize(stream), "casting rays");
    }
}

} // namespace

void download(std::span<std::byte> target, const std::byte* on_device, cudaStream_t stream) {
    // Pinning the stages takes longer than a smaller copy does.
    constexpr std::size_t fewest_staged_bytes = 4 * stage_bytes;
    if (target.size() >= fewest_staged_bytes && !is_on_gpu(target.data())) {
        download_in_stages(target, on_device, stream);
        return;
    }
    if (!target.empty())
        check(cudaMemcpyAsync(target.data(), on_device, target.size(), cudaMemcpyDefault, stream),
              "copying from the GPU");
    check(cudaStreamSynchronize(stream), "casting rays");
}

} // namespace raydepth::cuda
