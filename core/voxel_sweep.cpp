#include "core/voxel_sweep.hpp"

#include "core/lattice.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>

#include <algorithm>
#include <optional>

namespace raydepth {
namespace {

Float2 pair_of(glm::vec2 vector) {
    return {vector.x, vector.y};
}

/// Some voxels of a slice: from `low` up to `high`.
struct Patch {
    glm::dvec2 low;
    glm::dvec2 high;

    bool empty() const { return high.x <= low.x || high.y <= low.y; }
};

class PyramidPlanner {
public:
    PyramidPlanner(const PointRays& beam, const VoxelBox& box, int major, int sign)
        : beam_(&beam), box_(box), source_(widened(beam.source)), lattice_{.major = major, .sign = sign} {}

    std::optional<VoxelPyramid> plan() {
        const int major = lattice_.major, sign = lattice_.sign;
        std::vector<int> owning;
        for (int slice = box_.low[major]; slice < box_.low[major] + box_.size[major]; ++slice) {
            if (!own_voxels(slice).empty()) owning.push_back(slice);
        }
        if (owning.empty()) return std::nullopt;
        const int last = sign > 0 ? owning.back() : owning.front();
        aim(last);
        cover(owning);

        const glm::dvec2 slope_per_ray = lattice_.convergence * lattice_.pitch;
        VoxelPyramid pyramid{{major,
                              lattice_.samples,
                              {lattice_.size.x, lattice_.size.y},
                              pair_of(lattice_.corner),
                              pair_of(lattice_.pitch),
                              pair_of(lattice_.slopes({0, 0})),
                              pair_of(slope_per_ray)},
                             sign};
        const int first = sign > 0 ? 0 : groups_covering(slice_count()) * group_slices - 1;
        for (int slice = first; sign * (last - slice) >= 0 || pyramid.slices.size() % group_slices != 0;
             slice += sign) {
            pyramid.slices.push_back(reading_of(slice));
            for (int sample = 0; sample < lattice_.samples; ++sample) pyramid.taps.push_back(tap_of(slice, sample));
        }
        return pyramid;
    }

private:
    int slice_count() const { return static_cast<int>(beam_->volume_size[lattice_.major]); }
    double ahead_of_source(int slice) const {
        return beam_->parallel ? HUGE_VAL : lattice_.sign * (slice - source_[lattice_.major]);
    }

    Patch own_voxels(int slice) const {
        const int major = lattice_.major;
        glm::ivec3 voxel = box_.low;
        voxel[major] = slice;
        const double reach = ahead_of_source(slice);
        if (!box_.contains(voxel) || reach < 0 || (reach == 0 && lattice_.sign < 0)) return {};
        Patch patch{across(box_.low, major), across(box_.low + box_.size, major)};
        if (beam_->parallel) return patch;
        for (const int axis : {0, 1}) {
            // Where a ray moves equally fast along two axes, y has it before z, and z before x.
            const bool wins_ties = major == 1 || (major == 2 && axis == 0);
            const double from = across(source_, major)[axis] - reach, to = across(source_, major)[axis] + reach;
            patch.low[axis] = std::max(patch.low[axis], wins_ties ? std::ceil(from) : std::floor(from) + 1);
            patch.high[axis] = std::min(patch.high[axis], wins_ties ? std::floor(to) + 1 : std::ceil(to));
        }
        return patch;
    }

    void aim(int last) {
        const int major = lattice_.major;
        const glm::dvec3 heading = widened(beam_->heading);
        lattice_.far = last + lattice_.sign; // Never the source's own slice.
        lattice_.convergence = beam_->parallel ? 0 : 1 / (lattice_.far - source_[major]);
        lattice_.tilt =
            beam_->parallel ? across(heading, major) / heading[major] : -lattice_.convergence * across(source_, major);
    }

    /// Where the ray through a place in a slice meets the far slice.
    glm::dvec2 far_place(glm::dvec2 place, int slice) const {
        if (ahead_of_source(slice) == 0) return place;
        return (place - lattice_.tilt * (slice - lattice_.far)) / lattice_.scale(slice);
    }

    void cover(const std::vector<int>& owning) {
        const int major = lattice_.major;
        glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL);
        for (const int slice : owning) {
            const Patch patch = own_voxels(slice);
            low = glm::min(low, far_place(patch.low, slice));
            high = glm::max(high, far_place(patch.high - 1.0, slice));
        }
        const double most_voxels = beam_->narrow ? 0.45 : 0.75, most_mm = beam_->narrow ? 0.6 : 0.8;
        for (const int axis : {0, 1}) {
            const double spacing_mm = glm::length(widened(beam_->steps_mm[axis == 0 ? u_axis(major) : v_axis(major)]));
            // Rays that keep to the voxels' centres need none between them.
            const bool is_level = beam_->parallel && std::abs(lattice_.tilt[axis]) < 1e-9;
            lattice_.pitch[axis] = is_level ? 1 : std::clamp(most_mm / spacing_mm, 0.1, most_voxels);
        }
        lattice_.corner = low - lattice_.pitch;
        lattice_.size = glm::min(glm::ceil((high - low) / lattice_.pitch) + 3.0, 1e9);

        SliceRay worst{};
        const glm::dvec2 last_ray = lattice_.size - 1;
        for (const glm::dvec2 ray : {glm::dvec2(0), {last_ray.x, 0}, {0, last_ray.y}, last_ray}) {
            const glm::vec2 slopes = glm::clamp(lattice_.slopes(ray), -1.0, 1.0);
            worst.step_mm =
                std::max(worst.step_mm, beam_->length_mm(SweepRays{major}.unturned(slopes.x, slopes.y, 1.0F)));
            worst.u_slope = std::max(worst.u_slope, glm::compMax(glm::abs(slopes)));
        }
        lattice_.samples = samples_in_sweep(worst, beam_->narrow);
    }

    SweepSlice reading_of(int slice) const {
        const Patch patch = own_voxels(slice);
        if (patch.empty()) return {.rays_per_voxel = {1, 1}};
        const glm::ivec2 low = patch.low, high = patch.high;
        return {{low.x, low.y},
                {high.x, high.y},
                pair_of((far_place(patch.low, slice) - lattice_.corner) / lattice_.pitch),
                pair_of(1.0 / (lattice_.pitch * std::max(lattice_.scale(slice), 1e-9)))};
    }

    SweepTap tap_of(int slice, int index) const {
        if (slice >= slice_count()) return {};
        const SliceSample sample = SliceSamples(lattice_.samples)[index];
        const auto ahead = static_cast<float>(std::min(ahead_of_source(slice), 1.0));
        const float onward = static_cast<float>(lattice_.sign) * sample.shift;
        const float share_before = ahead < 1 ? slice_share(ahead, 0, greater(ahead, 0)).weight
                                             : 0.5F * static_cast<float>(int{onward < 0} + int{onward <= 0});
        return {static_cast<float>(lattice_.sampling_t(slice, sample.shift) - lattice_.far),
                sample.weight * share_before, sample.weight * slice_share(ahead, 0, 2).weight, slice};
    }

    const PointRays* beam_;
    VoxelBox box_;
    glm::dvec3 source_;
    Lattice lattice_;
};

/// Parallel rays start on a plane, which the sweep takes to lie clear of the volume.
bool starts_within_reach(const PointRays& beam) {
    const glm::dvec3 half = (widened(beam.volume_size) + 1.0) / 2.0, ahead_mm = widened(beam.ahead_mm);
    return glm::dot(half - 1.0 - widened(beam.source), ahead_mm) < glm::dot(half, glm::abs(ahead_mm));
}

} // namespace

std::vector<VoxelPyramid> plan_voxel_sweep(const PointRays& beam, const VoxelBox& box) {
    constexpr std::size_t fewest_voxels = 4096;
    constexpr double most_rays_per_voxel = 16;
    if (beam.nearest || box.voxel_count() < fewest_voxels || (beam.parallel && starts_within_reach(beam))) return {};

    std::vector<VoxelPyramid> pyramids;
    double rays = 0;
    for (int side = 0; side < 6; ++side) {
        const int major = side / 2, sign = side % 2 == 0 ? 1 : -1;
        if (beam.parallel &&
            (major != major_axis({.direction = beam.heading}) || (beam.heading[major] > 0) != (sign > 0)))
            continue;
        if (std::optional<VoxelPyramid> pyramid = PyramidPlanner(beam, box, major, sign).plan()) {
            rays += static_cast<double>(pyramid->rays.size[0]) * pyramid->rays.size[1];
            pyramids.push_back(std::move(*pyramid));
        }
    }
    if (rays > most_rays_per_voxel * static_cast<double>(box.voxel_count())) pyramids.clear();
    return pyramids;
}

} // namespace raydepth
