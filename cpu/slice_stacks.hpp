#pragma once

#include "core/density.hpp"
#include "cpu/sweep.hpp"

#include <mutex>

namespace raydepth::cpu {

/// A DensityGrid as the sweep reads it. Slices across x need a copy with y fastest, which is made when first wanted.
class SliceStacks {
public:
    explicit SliceStacks(const DensityGrid& density) : density_(&density) {}

    SliceStack across(int major);

private:
    const DensityGrid* density_;
    std::once_flag turning_;
    Buffer<std::uint16_t> turned_;
};

} // namespace raydepth::cpu
