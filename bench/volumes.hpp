#pragma once

#include "bench/workload.hpp"
#include "core/spread.hpp"

namespace raydepth::bench {

/// Depth volumes from gantry angles at even steps.
struct VolumeResult {
    std::string method;
    Interpolation interpolation;
    std::size_t angles;
    Spread ms;
    double slowest_ms = 0;
    double slowest_gantry_deg = 0;
    std::vector<double> worst_errors_mm; ///< The greatest mean, 99% and 99.9% of any one volume, if any voxel counts.
};

VolumeResult time_volumes(const Engine& engine, ShotRequest request, int step_deg, Progress& progress);

} // namespace raydepth::bench
