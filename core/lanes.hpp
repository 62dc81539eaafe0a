#pragma once

// Arithmetic that is spelt the same for one ray and for several. A Real is a float on the GPU, and on the CPU one of
// GCC's vectors with a lane for each ray. A comparison of two gives a mask, which `?:`, `&&`, `||` and `!` take.

#include "core/host_device.hpp"

#include <array>
#include <cmath>
#include <type_traits>

namespace raydepth {

template <class T>
concept Wide = !std::is_arithmetic_v<T>;

template <class Real>
using MaskOf = decltype(Real{} < Real{});
template <class Real>
using IntOf = std::conditional_t<Wide<Real>, MaskOf<Real>, int>;
template <class T>
inline constexpr int lanes_of = sizeof(T) / sizeof(float);

/// `function` of each lane.
template <class Result, class Function, class... Arguments>
RAYDEPTH_SHARED Result each_lane(Function function, const Arguments&... arguments) {
    if constexpr (!Wide<Result>) {
        return function(arguments...);
    } else {
        Result result{};
        RAYDEPTH_UNROLLED
        for (int lane = 0; lane < lanes_of<Result>; ++lane) result[lane] = function(arguments[lane]...);
        return result;
    }
}

/// Floats are cut towards 0.
template <class To, class From>
RAYDEPTH_SHARED To converted(const From& value) {
#ifndef __CUDACC__
    if constexpr (Wide<From>) {
        return __builtin_convertvector(value, To);
    } else
#endif
    {
        return static_cast<To>(value);
    }
}

template <class Mask>
RAYDEPTH_SHARED bool any_of(const Mask& mask) {
    if constexpr (!Wide<Mask>) {
        return mask;
    } else {
        unsigned long long all = 0;
        for (const auto pair : __builtin_bit_cast(std::array<unsigned long long, lanes_of<Mask> / 2>, mask))
            all |= pair;
        return all != 0;
    }
}

/// To the nearest whole number, for figures under four million.
template <class Real>
RAYDEPTH_SHARED Real rounded(const Real& value) {
    constexpr float shift = 3 << 22;
    return (value + shift) - shift;
}

template <class Real>
RAYDEPTH_SHARED Real root(const Real& value) {
    return each_lane<Real>([](float each) { return std::sqrt(each); }, value);
}

template <Wide Real>
RAYDEPTH_SHARED Real lesser(const Real& a, const Real& b) {
    return a < b ? a : b;
}
template <Wide Real>
RAYDEPTH_SHARED Real greater(const Real& a, const Real& b) {
    return a > b ? a : b;
}
template <class Real>
RAYDEPTH_SHARED Real magnitude(const Real& value) {
    return greater(value, -value);
}
template <class Real>
RAYDEPTH_SHARED Real within(const Real& value, float lowest, float highest) {
    return lesser(greater(value, Real{} + lowest), Real{} + highest);
}

// The next three are a few bits short of exact, which no picture shows.
template <class Real>
RAYDEPTH_SHARED Real inverse_root(const Real& value) {
#ifdef __CUDA_ARCH__
    return rsqrtf(value);
#else
    return 1 / root(value);
#endif
}

template <class Real>
RAYDEPTH_SHARED Real quotient(const Real& a, const Real& b) {
#ifdef __CUDA_ARCH__
    return __fdividef(a, b);
#else
    return a / b;
#endif
}

/// e to the minus `value`, which is not negative.
template <class Real>
RAYDEPTH_SHARED Real decay(const Real& value) {
#ifdef __CUDA_ARCH__
    return __expf(-value);
#else
    const Real quarter = 0.25F * value,
               once = 1 / (1 + quarter * (1 + quarter * (0.5F + quarter * (1.0F / 6 + quarter * (1.0F / 24)))));
    return (once * once) * (once * once);
#endif
}

} // namespace raydepth
