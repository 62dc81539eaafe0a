#pragma once

#include "core/calibration.hpp"
#include "core/mask.hpp"

#include <memory>
#include <span>

namespace raydepth {

/// A density that takes the place of the CT's.
struct Override {
    std::shared_ptr<const Mask> mask;
    float density = 0;
    bool outside = false; ///< It applies to every voxel that is not in the mask.

    bool operator==(const Override&) const = default;
};

/// The density of every voxel. Where overrides overlap, the later one counts.
Volume overridden_densities(const Volume& volume, const Calibration& calibration, std::span<const Override> overrides);

} // namespace raydepth
