#pragma once

#include "core/bricks.hpp"
#include "core/sight_view.hpp"

namespace raydepth {

/// The part of a ray inside the crop box, in the places of a SightView. It runs from t = 0 to `end`, in steps.
template <class Real>
struct SightPath {
    using Int = IntOf<Real>;
    using Cell = Triple<Int>;

    Triple<Real> start;
    Triple<Real> step;
    Triple<Real> steps_per_voxel;
    Real end;       ///< 0 for a ray that misses.
    Int entry_axis; ///< Across the face that it comes in by, or -1 from a source inside.
    Real first_s;
    Real s_per_step;

    RAYDEPTH_SHARED SightPath(const RayOf<Real>& ray, float stop_s, const SightView& sight, float step_mm)
        : entry_axis(Int{} - 1), first_s(Real{} - 1), s_per_step(step_mm / ray.length_mm) {
        Real last_s = Real{} + stop_s;
        RAYDEPTH_UNROLLED
        for (int axis = 0; axis < 3; ++axis) {
            const Real direction = magnitude(ray.direction[axis]) < 1e-9F ? 1e-9F : ray.direction[axis];
            const Real per_voxel = 1 / direction, anchor = ray.anchor[axis] + 1;
            const Real low = (sight.low[axis] - anchor) * per_voxel, high = (sight.high[axis] - anchor) * per_voxel;
            entry_axis = lesser(low, high) > first_s ? axis : entry_axis;
            first_s = greater(first_s, lesser(low, high));
            last_s = lesser(last_s, greater(low, high));
            step[axis] = direction * s_per_step;
            steps_per_voxel[axis] = per_voxel * ray.length_mm * (1 / step_mm);
        }
        end = (last_s - first_s) * ray.length_mm * (1 / step_mm);
        // Far from the isocenter, rounding could otherwise lead a sample out of the volume.
        RAYDEPTH_UNROLLED
        for (int axis = 0; axis < 3; ++axis) {
            start[axis] =
                within(ray.anchor[axis] + 1 + first_s * ray.direction[axis], sight.low[axis], sight.high[axis]);
            end = lesser(end,
                         ((step[axis] > 0 ? sight.high[axis] : sight.low[axis]) - start[axis]) * steps_per_voxel[axis]);
        }
        end = end > 0 ? end : 0;
    }

    RAYDEPTH_SHARED Triple<Real> at(const Real& t) const {
        return {start[0] + t * step[0], start[1] + t * step[1], start[2] + t * step[2]};
    }

    /// Among cells of `side` voxels, the first of which starts at place -`shift`.
    RAYDEPTH_SHARED Cell cell_at(const Real& t, float side, float shift = 0) const {
        const Triple<Real> place = at(t);
        Cell cell;
        RAYDEPTH_UNROLLED
        for (int axis = 0; axis < 3; ++axis) cell[axis] = converted<Int>((place[axis] + shift) * (1 / side));
        return cell;
    }

    /// The t at which it leaves the cells that are less than `reach` from `cell`.
    RAYDEPTH_SHARED Real leaves(const Cell& cell, float side, const Int& reach = Int{} + 1, float shift = 0) const {
        Triple<Real> times;
        RAYDEPTH_UNROLLED
        for (int axis = 0; axis < 3; ++axis) {
            const auto face = converted<Real>(cell[axis] + (step[axis] > 0 ? reach : 1 - reach));
            times[axis] = (side * face - (shift + start[axis])) * steps_per_voxel[axis];
        }
        return lesser(times[0], lesser(times[1], times[2]));
    }
};

/// From one sample to the next.
template <class Real>
struct Stretch {
    Real from; ///< As t.
    Real to;
    Real first_code;
    Real last_code;
};

/// Several samples are asked for before the first is used, so that their latencies overlap.
inline constexpr int sample_batch = 4;

/// Calls `visit(stretch, goes_on)` along each ray wherever it is near something that shows, until that clears
/// `goes_on`. Samples lie at whole steps less `phase`, and at both ends. No ray's samples depend on another's.
template <class Real, class Sample, class Visit>
RAYDEPTH_SHARED void walk_shown(const SightPath<Real>& path, const SightView& sight, const Real& phase,
                                MaskOf<Real> goes_on, Sample sample, Visit visit) {
    using Int = IntOf<Real>;
    const auto t_of = [&](const Real& index) { return lesser(greater(index - phase, Real{}), path.end); };
    const Real last = path.end + phase + 1;
    Real index = Real{} + 1;
    Stretch<Real> stretch{};
    bool has_jumped = true;
    for (; any_of(goes_on); index += sample_batch, goes_on = goes_on && index < last) {
        // From the brick of the last sample. A ray that has just left one that shows has a stretch to finish there.
        MaskOf<Real> may_jump = goes_on;
        for (Real probe = index - 1; any_of(may_jump); probe = index) {
            const auto brick = path.cell_at(t_of(probe), brick_side);
            const Int clearance = sight.clearances.at(brick);
            may_jump = may_jump && clearance > 0;
            if (!any_of(may_jump)) break;
            const Real beyond = lesser(greater(path.leaves(brick, brick_side, clearance) + phase, probe), last);
            index = may_jump ? converted<Real>(converted<Int>(beyond)) + 1 : index;
            goes_on = goes_on && index < last;
            may_jump = may_jump && goes_on;
            has_jumped = true;
        }
        if (!any_of(goes_on)) return;
        if (has_jumped) {
            stretch.to = t_of(index - 1);
            stretch.last_code = sample(stretch.to);
            has_jumped = false;
        }
        std::array<Real, sample_batch> codes;
        RAYDEPTH_UNROLLED
        for (int at = 0; at < sample_batch; ++at) codes[at] = sample(t_of(index + static_cast<float>(at)));
        RAYDEPTH_UNROLLED
        for (int at = 0; at < sample_batch; ++at) {
            stretch = {stretch.to, t_of(index + static_cast<float>(at)), stretch.last_code, codes[at]};
            visit(stretch, goes_on);
        }
    }
}

} // namespace raydepth
