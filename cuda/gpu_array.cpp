#include "cuda/gpu_array.hpp"

#include "cuda/memory.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

namespace raydepth::cuda {
namespace {

using Memory = DeviceBuffer<std::byte>;

/// Of one device, which must be current for `take`.
class Pool {
public:
    Memory take(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        const auto fitting = [&] { return std::ranges::find(idle_, bytes, &Memory::size); };
        if (fitting() == idle_.end() && (returned_.size() >= most_returned || returned_bytes_ >= most_returned_bytes)) {
            check(cudaDeviceSynchronize(), "waiting for work on earlier results");
            idle_ = std::exchange(returned_, {});
            returned_bytes_ = 0;
        }
        const auto found = fitting();
        if (found == idle_.end()) return Memory(bytes);
        Memory memory = std::move(*found);
        idle_.erase(found);
        return memory;
    }

    void give_back(Memory memory) {
        const std::scoped_lock lock(mutex_);
        returned_bytes_ += memory.size();
        // Freeing waits for the device by itself.
        if (returned_bytes_ > 4 * most_returned_bytes) {
            returned_bytes_ -= memory.size();
            return;
        }
        returned_.push_back(std::move(memory));
    }

private:
    static constexpr std::size_t most_returned = 4, most_returned_bytes = std::size_t{128} << 20;

    std::mutex mutex_;
    std::vector<Memory> idle_;
    std::vector<Memory> returned_; ///< May still be read.
    std::size_t returned_bytes_ = 0;
};

std::shared_ptr<Pool> pool_of(int device) {
    static std::mutex mutex;
    static std::map<int, std::shared_ptr<Pool>> pools;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Pool>& pool = pools[device];
    if (!pool) pool = std::make_shared<Pool>();
    return pool;
}

struct Loan {
    std::shared_ptr<Pool> pool;
    Memory memory;

    Loan(int device, std::size_t bytes) : pool(pool_of(device)), memory(pool->take(bytes)) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { pool->give_back(std::move(memory)); }
};

} // namespace

std::shared_ptr<std::byte> lend_memory(std::size_t bytes, int device) {
    check(cudaSetDevice(device), "choosing the GPU");
    const auto loan = std::make_shared<Loan>(device, std::max<std::size_t>(bytes, 1));
    return {loan, loan->memory.data()};
}

void copy_to_gpu(std::span<const std::byte> host, std::byte* on_device, int device) {
    check(cudaSetDevice(device), "choosing the GPU");
    check(cudaMemcpyAsync(on_device, host.data(), host.size(), cudaMemcpyHostToDevice, cudaStreamPerThread),
          "copying to the GPU");
    check(cudaStreamSynchronize(cudaStreamPerThread), "copying to the GPU");
}

} // namespace raydepth::cuda
