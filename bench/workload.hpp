#pragma once

#include "core/shot.hpp"
#include "engine/engine.hpp"

#include <glm/trigonometric.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <vector>

namespace raydepth::bench {

/// The orbit workload of docs/performance.md: 24 views around the patient.
inline std::vector<Shot> orbit_workload(const Volume& volume, glm::ivec2 size, Interpolation interpolation) {
    const glm::dvec3 extent_mm = volume.grid.spacing_mm() * glm::dvec3(volume.grid.size);
    std::vector<Shot> shots;
    for (int view = 0; view < 24; ++view) {
        const Orientation orientation = anatomical((view + 0.37) * 15, glm::degrees(0.35 * std::sin(1.7 * view)));
        shots.push_back({.angles = angles_of(orientation, volume.position),
                         .position = volume.position,
                         .isocenter_mm = volume.grid.centre_mm(),
                         .size = size,
                         .pixel_mm = 1.2 * std::max(extent_mm.x, extent_mm.z) / size.y,
                         .interpolation = interpolation});
    }
    return shots;
}

/// The absolute errors of rays deeper than 10 mm, which is what the accuracy contract counts.
class Errors {
public:
    /// Compares `samples` pixels of the map, drawn at random, with the float64 reference; all of them if it has no
    /// more.
    void add(const Engine& engine, const Shot& shot, std::span<const float> depth_mm, std::size_t samples) {
        std::vector<std::size_t> pixels(std::min(samples, depth_mm.size()));
        std::iota(pixels.begin(), pixels.end(), 0);
        if (pixels.size() < depth_mm.size()) std::ranges::generate(pixels, [&] { return random_() % depth_mm.size(); });
        std::vector<double> exact_mm(pixels.size());
        tbb::parallel_for(std::size_t{0}, pixels.size(), [&](std::size_t at) {
            exact_mm[at] = engine.probe_mm(shot, {pixels[at] % shot.size.x, pixels[at] / shot.size.x});
        });
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            const double error_mm = std::abs(depth_mm[pixels[at]] - exact_mm[at]);
            if (exact_mm[at] > 10) errors_mm_.push_back(std::isnan(error_mm) ? HUGE_VAL : error_mm);
        }
        std::ranges::sort(errors_mm_);
    }

    std::size_t count() const { return errors_mm_.size(); }
    double mean_mm() const { return std::reduce(errors_mm_.begin(), errors_mm_.end()) / static_cast<double>(count()); }
    double quantile_mm(double share) const {
        return errors_mm_.at(static_cast<std::size_t>(share * static_cast<double>(count())));
    }

private:
    std::mt19937_64 random_{1};
    std::vector<double> errors_mm_;
};

} // namespace raydepth::bench
