#include "engine/change.hpp"

#include "engine/coverage.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <functional>
#include <random>

namespace raydepth {
namespace {

template <class Predicate>
Change change_where(std::span<const float> difference_mm, Predicate counts) {
    const auto add_some = [&](const tbb::blocked_range<std::size_t>& range, Change change) {
        for (std::size_t at = range.begin(); at < range.end(); ++at) {
            if (counts(at)) change.add(difference_mm[at]);
        }
        return change;
    };
    return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, difference_mm.size(), 1 << 14),
                                              Change{}, add_some, std::plus{});
}

} // namespace

void Change::add(float mm) {
    if (std::isnan(mm)) {
        ++masked;
        return;
    }
    stats.add(mm);
    if (std::abs(mm) > notable_mm) ++notable;
}

Change change_in_map(const Study& study, const Shot& shot, std::span<const float> difference_mm) {
    if (const Structure* target = study.surface_target()) {
        const RayField rays = study.engine().rays_of(shot);
        return change_where(difference_mm, [&](std::size_t at) {
            const glm::ivec2 pixel(at % shot.size.x, at / shot.size.x);
            return !std::isnan(difference_mm[at]) || target->mask->crossing(rays.ray_through(pixel.x, pixel.y), false);
        });
    }
    const std::vector<float> own_mm = study.engine().render(shot);
    return change_where(difference_mm, [&](std::size_t at) {
        return own_mm[at] + std::fmax(difference_mm[at], 0.0F) > shallowest_counted_mm;
    });
}

Change change_in_volume(const Study& study, std::span<const float> difference_mm) {
    const Engine& engine = study.engine();
    const VoxelBox all = study.grid().box(), crop = engine.crop();
    const auto over = [&](const auto& values) {
        return change_where(difference_mm, [&](std::size_t at) {
            return engine.medium_calibration().density(values[at]) > lightest_counted_density &&
                   (crop == all || crop.contains(all.voxel_at(at)));
        });
    };
    return std::visit(over, engine.medium().values);
}

double share_through_edge(const Study& study, const Shot& shot) {
    constexpr int samples = 100'000;
    const Coverage coverage(study, shot);
    if (coverage.is_whole()) return 0;
    std::mt19937_64 random(1);
    int dense = 0, cut = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const glm::ivec3 voxel = study.grid().box().voxel_at(random() % study.grid().voxel_count());
        if (study.engine().density_at(voxel) <= lightest_counted_density) continue;
        ++dense;
        if (coverage.fault_at(narrowed(voxel)) != nullptr) ++cut;
    }
    return static_cast<double>(cut) / std::max(dense, 1);
}

} // namespace raydepth
