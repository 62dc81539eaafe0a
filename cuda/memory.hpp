#pragma once

#include "cuda/check.hpp"
#include "cuda/download.hpp"

#include <cstddef>
#include <span>

namespace raydepth::cuda {

/// An array in device memory, not initialised.
template <class T>
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(std::size_t count) : count_(count) {
        check(cudaMalloc(memory_.out(), count * sizeof(T)), "making room on the GPU");
    }

    T* data() const { return static_cast<T*>(memory_.get()); }
    std::size_t size() const { return count_; }

    /// Makes room for `count` elements. What it held may be lost.
    T* reserve(std::size_t count) {
        if (count > count_) {
            *this = {}; // First, so that there is never need for both.
            *this = DeviceBuffer(count);
        }
        return data();
    }
    /// The same, filled with NaN. Memory that is used again would hide an unwritten value behind an earlier one.
    T* blank(std::size_t count, cudaStream_t stream) {
        reserve(count);
        fill_bytes(0xFF, count, stream);
        return data();
    }
    T* hold(std::span<const T> host, cudaStream_t stream) {
        reserve(host.size());
        copy_from(host, stream);
        return data();
    }

    void fill_bytes(int byte, std::size_t count, cudaStream_t stream) const {
        check(cudaMemsetAsync(data(), byte, count * sizeof(T), stream), "clearing memory");
    }
    void copy_from(std::span<const T> host, cudaStream_t stream) const {
        check(cudaMemcpyAsync(data(), host.data(), host.size_bytes(), cudaMemcpyHostToDevice, stream),
              "copying to the GPU");
    }
    /// To the host, or within the GPU. It waits for the stream.
    void copy_to(std::span<T> target, cudaStream_t stream) const {
        download(std::as_writable_bytes(target), static_cast<const std::byte*>(memory_.get()), stream);
    }

private:
    Handle<void*, cudaFree> memory_;
    std::size_t count_ = 0;
};

} // namespace raydepth::cuda
