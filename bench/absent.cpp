// Stands in for the baselines in a build without CUDA, where no engine is ever on the GPU.

#include "bench/baselines.hpp"
#include "core/error.hpp"

namespace raydepth::bench {

Baseline textbook_kernel(const Engine& /*engine*/) {
    throw GpuError("the textbook kernel needs CUDA");
}

Baseline textbook_compositor(const Engine& /*engine*/, const Look& /*look*/) {
    throw GpuError("the textbook kernel needs CUDA");
}

Baseline four_launches(const Engine& /*engine*/) {
    throw GpuError("launches need CUDA");
}

Ceilings measure_ceilings() {
    throw GpuError("the ceilings need CUDA");
}

} // namespace raydepth::bench
