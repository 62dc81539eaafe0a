#pragma once

#include "core/air_map.hpp"
#include "core/density.hpp"

#include <array>
#include <vector>

namespace raydepth::cpu {

/// The AirMap of each axis, in levels.
class AirMaps {
public:
    explicit AirMaps(const DensityGrid& density);
    AirMaps(const AirMaps&) = delete;
    AirMaps& operator=(const AirMaps&) = delete;

    const AirMap& operator[](int axis) const { return maps_[axis]; }

private:
    std::array<std::vector<float>, 3> entries_;
    std::array<AirMap, 3> maps_{};
};

} // namespace raydepth::cpu
