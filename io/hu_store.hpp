#pragma once

#include "core/host_device.hpp"
#include "core/volume.hpp"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace raydepth::io {

/// Thrown by store_hu, and caught by fill_values.
struct NeedsFloat : std::exception {};

/// Writes `hu_at(0)` to `hu_at(count - 1)`.
template <class Out, class Source>
void store_hu(Out* out, std::size_t count, Source hu_at) {
    int inexact = 0;
#pragma omp simd reduction(| : inexact)
    for (std::size_t index = 0; index < count; ++index) {
        const float hu = hu_at(index);
        const Out stored = static_cast<Out>(std::is_integral_v<Out> ? clamped(hu, -32768, 32767) : hu);
        inexact |= static_cast<int>(static_cast<float>(stored) != hu);
        out[index] = stored;
    }
    if (std::is_integral_v<Out> && inexact != 0) throw NeedsFloat{};
}

/// Calls `fill(Out*)` to write `count` voxels through store_hu: in 16 bits, and again as floats if they do not fit.
template <class Fill>
decltype(Volume::values) fill_values(std::size_t count, Fill fill) {
    const auto filled = [&](auto values) {
        fill(values.data());
        return values;
    };
    try {
        return filled(Buffer<std::int16_t>(count));
    } catch (const NeedsFloat&) {
        return filled(Buffer<float>(count));
    }
}

} // namespace raydepth::io
