#pragma once

#include "core/bricks.hpp"
#include "core/sight_view.hpp"

namespace raydepth {

/// The part of a ray inside the crop box, in the places of a SightView. It runs from t = 0 to `end`, in steps.
struct SightPath {
    using Cell = std::array<int, 3>;

    Float3 start;
    Float3 step;
    Float3 steps_per_voxel;
    float end;      ///< Not above 0 for a ray that misses.
    int entry_axis; ///< Across the face that it comes in by, or -1 from a source inside.
    float first_s;
    float s_per_step;

    RAYDEPTH_SHARED SightPath(const Ray& ray, float last_s, const SightView& sight, float step_mm)
        : entry_axis(-1), first_s(-1), s_per_step(step_mm / ray.length_mm) {
        for (int axis = 0; axis < 3; ++axis) {
            const float direction = std::abs(ray.direction[axis]) < 1e-9F ? 1e-9F : ray.direction[axis];
            const float per_voxel = 1 / direction, anchor = ray.anchor[axis] + 1;
            const float enter = (sight.low[axis] - anchor) * per_voxel, leave = (sight.high[axis] - anchor) * per_voxel;
            if (lesser(enter, leave) > first_s) entry_axis = axis;
            first_s = greater(first_s, lesser(enter, leave));
            last_s = lesser(last_s, greater(enter, leave));
            step[axis] = direction * s_per_step;
            steps_per_voxel[axis] = per_voxel / s_per_step;
        }
        end = (last_s - first_s) / s_per_step;
        // Far from the isocenter, rounding could otherwise lead a sample out of the volume.
        for (int axis = 0; axis < 3; ++axis) {
            start[axis] =
                clamped(ray.anchor[axis] + 1 + first_s * ray.direction[axis], sight.low[axis], sight.high[axis]);
            end = lesser(end, ((step[axis] > 0 ? sight.high : sight.low)[axis] - start[axis]) * steps_per_voxel[axis]);
        }
    }

    RAYDEPTH_SHARED Float3 at(float t) const {
        return {start[0] + t * step[0], start[1] + t * step[1], start[2] + t * step[2]};
    }

    /// Among cells of `side` voxels, the first of which starts at place -`shift`.
    RAYDEPTH_SHARED Cell cell_at(float t, int side, float shift = 0) const {
        const Float3 place = at(t);
        const auto index = [&](int axis) { return static_cast<int>((place[axis] + shift) / static_cast<float>(side)); };
        return {index(0), index(1), index(2)};
    }

    /// The t at which it leaves the cells that are less than `reach` from `cell`.
    RAYDEPTH_SHARED float leaves(const Cell& cell, int side, int reach = 1, float shift = 0) const {
        const auto along = [&](int axis) {
            const int face = side * (cell[axis] + (step[axis] > 0 ? reach : 1 - reach));
            return (static_cast<float>(face) - shift - start[axis]) * steps_per_voxel[axis];
        };
        return lesser(along(0), lesser(along(1), along(2)));
    }
};

/// From one sample to the next.
struct Stretch {
    float from; ///< As t.
    float to;
    float first_code;
    float last_code;
};

/// Calls `visit` with each Stretch that is near something that shows, until it returns false. Samples lie at whole
/// steps less `phase`, and at both ends.
template <class Sample, class Visit>
RAYDEPTH_SHARED void walk_shown(const SightPath& path, const SightView& sight, float phase, Sample sample,
                                Visit visit) {
    // Several samples are asked for before the first is used, so that their latencies overlap.
    constexpr int batch = 4;
    const auto t_of = [&](float index) { return lesser(index - phase, path.end); };
    const float last = path.end + phase + 1;
    for (float index = 1; index < last;) {
        const SightPath::Cell brick = path.cell_at(t_of(index), brick_side);
        if (const int clearance = sight.clearances.at(brick); clearance > 0 && index > 1) {
            index = greater(index, std::floor(path.leaves(brick, brick_side, clearance) + phase)) + 1;
            continue;
        }
        Stretch stretch{.to = greater(t_of(index - 1), 0)};
        stretch.last_code = sample(stretch.to);
        for (bool is_near = true; is_near && index < last; index += batch) {
            std::array<float, batch> codes;
            RAYDEPTH_UNROLLED
            for (int at = 0; at < batch; ++at) codes[at] = sample(t_of(index + static_cast<float>(at)));
            is_near = sight.clearances.at(path.cell_at(t_of(index + (batch - 1)), brick_side)) == 0;
            RAYDEPTH_UNROLLED
            for (int at = 0; at < batch; ++at) {
                stretch = {stretch.to, t_of(index + static_cast<float>(at)), stretch.last_code, codes[at]};
                if (!visit(stretch)) return;
            }
        }
    }
}

} // namespace raydepth
