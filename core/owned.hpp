#pragma once

#include <memory>

namespace raydepth {

template <auto Release>
struct Releaser {
    void operator()(auto* pointer) const { Release(pointer); }
};

/// A pointer from a C library, and the function that gives it back.
template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

} // namespace raydepth
