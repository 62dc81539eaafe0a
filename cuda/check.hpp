#pragma once

#include "core/error.hpp"

#include <cuda_runtime_api.h>

#include <utility>

namespace raydepth::cuda {

/// CUDA also remembers a failure for the next cudaGetLastError, where it would be blamed on a launch. This clears it.
inline bool succeeded(cudaError_t status) {
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess;
}

inline void check(cudaError_t status, const char* doing) {
    if (!succeeded(status)) throw GpuError("CUDA failed while {}: {}", doing, cudaGetErrorString(status));
}

/// Owns a CUDA handle, which may be a pointer or an integer.
template <class T, cudaError_t (*Destroy)(T)>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : value_(std::exchange(other.value_, T{})) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    // Destroying fails only in a dead context, which the next checked call reports.
    ~Handle() {
        if (value_ != T{}) succeeded(Destroy(value_));
    }

    T get() const { return value_; }
    /// Where the call that creates the handle should write it.
    T* out() { return &value_; }

private:
    T value_{};
};

} // namespace raydepth::cuda
