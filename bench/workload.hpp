#pragma once

#include "core/shot_request.hpp"
#include "engine/engine.hpp"

#include <span>
#include <vector>

namespace raydepth::bench {

/// The orbit workload of docs/performance.md: 24 views around the patient. `request` has a say in all but their angles.
std::vector<Shot> orbit_workload(const Volume& volume, ShotRequest request);

/// The density of every voxel, x fastest.
Buffer<float> float_densities(const Engine& engine);

/// How many pixels of each view, and voxels of each volume, the benchmark compares with the reference.
inline constexpr std::size_t checked_pixels = 2000;
inline constexpr std::size_t checked_voxels = 4000;

/// A pixel's place in its map, or a voxel's in its volume, and its depth by the float64 reference.
struct ExactPixel {
    std::size_t index;
    double depth_mm;
};

/// Of `samples` pixels drawn at random, or all if the shot has no more, those that the contract counts.
std::vector<ExactPixel> exact_pixels(const Engine& engine, const Shot& shot, std::size_t samples, unsigned seed = 1);

/// Likewise `samples` voxels that the contract counts, or fewer where those are rare.
std::vector<ExactPixel> exact_voxels(const Engine& engine, const Shot& shot, std::size_t samples);

/// The absolute errors of some pixels of some maps.
class Errors {
public:
    void add(std::span<const ExactPixel> pixels, std::span<const float> depth_mm);

    /// The other two need it to be above 0.
    std::size_t count() const { return errors_mm_.size(); }
    double mean_mm() const;
    double quantile_mm(double share) const;
    /// The mean, 99% and 99.9%, or none if nothing counts.
    std::vector<double> figures_mm() const;

private:
    std::vector<double> errors_mm_;
};

} // namespace raydepth::bench
