#pragma once

#include "core/ray_field.hpp"

#include <cuda_runtime_api.h>

#include <functional>

namespace raydepth::cuda {

struct ImageLaunch {
    dim3 grid; ///< Over one view.
    dim3 block;
    int first_row;
    int rows;
    float* pixels; ///< Device memory for those rows of each view.
    cudaStream_t stream;
    unsigned* nanoseconds = nullptr; ///< If set, each block's entry is raised to the time that its slowest thread took.
};

/// A kernel that casts one view, with what it reads.
struct ImageKernel {
    const void* address; ///< For asking CUDA about.
    std::function<cudaError_t(const RayField&, const ImageLaunch&)> launch;
};

} // namespace raydepth::cuda
