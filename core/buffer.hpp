#pragma once

#include "core/owned.hpp"

#include <cstddef>
#include <cstdlib>
#include <span>

namespace raydepth {

/// Throws Error if the machine has not that much memory to spare.
void require_memory(std::size_t bytes);

/// Zeroed memory, to be given back with std::free. It asks require_memory first.
void* allocate_zeroed(std::size_t bytes);

/// A large array of zeros. Unlike a vector's, its pages are first touched by the threads that fill it.
template <class T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t count) : data_(static_cast<T*>(allocate_zeroed(count * sizeof(T)))), count_(count) {}

    std::size_t size() const { return count_; }
    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }
    std::span<T> span() { return {data(), count_}; }
    std::span<const T> span() const { return {data(), count_}; }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }

private:
    Owned<T, std::free> data_;
    std::size_t count_ = 0;
};

} // namespace raydepth
