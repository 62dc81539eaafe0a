#include "bench/workload.hpp"

#include <glm/trigonometric.hpp>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace raydepth::bench {

std::vector<Shot> orbit_workload(const Volume& volume, ShotRequest request) {
    const glm::dvec3 extent_mm = volume.grid.spacing_mm() * glm::dvec3(volume.grid.size);
    const double fitting_mm = 1.2 * std::max(extent_mm.x, extent_mm.z) / request.size.y;
    request.pixel_mm = request.pixel_mm.value_or(std::clamp(fitting_mm, min_pixel_mm, max_pixel_mm));
    std::vector<Shot> shots(24, request.resolve(volume).front());
    for (int view = 0; Shot& shot : shots) {
        const Orientation orientation = anatomical((view + 0.37) * 15, glm::degrees(0.35 * std::sin(1.7 * view)));
        shot.angles = angles_of(orientation, shot.position);
        ++view;
    }
    return shots;
}

Buffer<float> float_densities(const Engine& engine) {
    Buffer<float> densities(engine.volume().grid.voxel_count());
    const auto calibrate = [&](const auto& values) {
        tbb::parallel_for(std::size_t{0}, densities.size(), [&](std::size_t at) {
            densities[at] = static_cast<float>(engine.calibration().density(values[at]));
        });
    };
    std::visit(calibrate, engine.volume().values);
    return densities;
}

std::vector<ExactPixel> exact_pixels(const Engine& engine, const Shot& shot, std::size_t samples, unsigned seed) {
    std::mt19937_64 random(seed);
    std::vector<ExactPixel> pixels(std::min(samples, shot.pixel_count()));
    for (std::size_t at = 0; at < pixels.size(); ++at)
        pixels[at].index = samples < shot.pixel_count() ? random() % shot.pixel_count() : at;
    tbb::parallel_for_each(pixels, [&](ExactPixel& pixel) {
        pixel.depth_mm = engine.probe_mm(shot, {pixel.index % shot.size.x, pixel.index / shot.size.x});
    });
    std::erase_if(pixels, [](const ExactPixel& pixel) { return pixel.depth_mm <= shallowest_counted_mm; });
    return pixels;
}

std::vector<ExactPixel> exact_voxels(const Engine& engine, const Shot& shot, std::size_t samples) {
    const Grid& grid = engine.volume().grid;
    std::mt19937_64 random(1);
    std::vector<ExactPixel> voxels;
    for (std::size_t tries = 0; voxels.size() < samples && tries < 100 * samples; ++tries) {
        const std::size_t index = random() % grid.voxel_count();
        if (engine.density_at(grid.box().voxel_at(index)) > lightest_counted_density) voxels.push_back({index});
    }
    tbb::parallel_for_each(voxels, [&](ExactPixel& voxel) {
        const glm::dvec3 centre_mm = grid.patient_from_index(grid.box().voxel_at(voxel.index));
        voxel.depth_mm = engine.probe_mm(segment_to(shot, centre_mm), shot.interpolation);
    });
    return voxels;
}

std::vector<double> Errors::figures_mm() const {
    if (count() == 0) return {};
    return {mean_mm(), quantile_mm(0.99), quantile_mm(0.999)};
}

void Errors::add(std::span<const ExactPixel> pixels, std::span<const float> depth_mm) {
    for (const ExactPixel& pixel : pixels) {
        const double error_mm = std::abs(depth_mm[pixel.index] - pixel.depth_mm);
        errors_mm_.push_back(std::isnan(error_mm) ? HUGE_VAL : error_mm);
    }
    std::ranges::sort(errors_mm_);
}

double Errors::mean_mm() const {
    return std::reduce(errors_mm_.begin(), errors_mm_.end()) / static_cast<double>(count());
}

double Errors::quantile_mm(double share) const {
    return errors_mm_.at(static_cast<std::size_t>(share * static_cast<double>(count())));
}

} // namespace raydepth::bench
