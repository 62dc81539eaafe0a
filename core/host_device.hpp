#pragma once

// Marks code that both back ends compile. Inlining is forced so that on the CPU it takes on the instruction set of
// whichever dispatched function calls it.
#ifdef __CUDACC__
#define RAYDEPTH_SHARED __host__ __device__ __forceinline__
#else
#define RAYDEPTH_SHARED [[gnu::always_inline]] inline
#endif

// The first marks a loop over the slices of a group: straight-line code on the GPU, one vector operation on the CPU.
// The second marks one that unrolling would only cost registers, and the third one that must be unrolled.
#ifdef __CUDA_ARCH__
#define RAYDEPTH_EACH_SLICE _Pragma("unroll")
#define RAYDEPTH_ONE_AT_A_TIME _Pragma("unroll 1")
#define RAYDEPTH_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define RAYDEPTH_EACH_SLICE
#define RAYDEPTH_ONE_AT_A_TIME
#define RAYDEPTH_UNROLLED
#else
#define RAYDEPTH_EACH_SLICE _Pragma("omp simd")
#define RAYDEPTH_ONE_AT_A_TIME
#define RAYDEPTH_UNROLLED _Pragma("GCC unroll 8")
#endif

namespace raydepth {

// Each is a single instruction in this spelling: fminf on the GPU, a comparison on the CPU.
#ifdef __CUDA_ARCH__
RAYDEPTH_SHARED float lesser(float a, float b) {
    return fminf(a, b);
}
RAYDEPTH_SHARED float greater(float a, float b) {
    return fmaxf(a, b);
}
/// Clamps to [0, 1], which the GPU does for nothing as part of the operation before.
RAYDEPTH_SHARED float saturated(float value) {
    return __saturatef(value);
}
#else
RAYDEPTH_SHARED float lesser(float a, float b) {
    return a < b ? a : b;
}
RAYDEPTH_SHARED float greater(float a, float b) {
    return a > b ? a : b;
}
RAYDEPTH_SHARED float saturated(float value) {
    return lesser(greater(value, 0), 1);
}
#endif

RAYDEPTH_SHARED float clamped(float value, float lowest, float highest) {
    return lesser(greater(value, lowest), highest);
}

} // namespace raydepth
