#pragma once

#include "engine/study.hpp"

#include <span>

namespace raydepth {

/// A summary of differences in depth, over the patient alone: air would water it down.
struct Change {
    static constexpr float notable_mm = 3;
    DepthStats stats;
    std::size_t notable = 0; ///< Differences of more than notable_mm either way.
    std::size_t masked = 0;

    void add(float mm);
    Change operator+(const Change& other) const {
        return {stats + other.stats, notable + other.notable, masked + other.masked};
    }
    double share_notable() const { return static_cast<double>(notable) / stats.count; }
};

/// Of one map that measure_maps gave, over the rays that are deeper than 10 mm in either CT, or that end on the target.
Change change_in_map(const Study& study, const Shot& shot, std::span<const float> difference_mm);

/// Of a difference on the first CT's own grid, over its voxels that are denser than 0.15.
Change change_in_volume(const Study& study, std::span<const float> difference_mm);

/// Estimated from a sample of those same voxels: the share whose ray enters through the scan's edge.
double share_through_edge(const Study& study, const Shot& shot);

} // namespace raydepth
