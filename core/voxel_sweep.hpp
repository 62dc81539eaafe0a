#pragma once

// The depth of every voxel from one pass over the slices.
//
// The rays of a lattice (see lattice.hpp) carry running sums from slice to slice. At each slice the sums are read at
// the voxels' centres, by a parabola through the nearest three rays along each axis. Where the sums bend too sharply
// for that, the voxel gets a ray of its own. Everything that depends on the slice alone is tabulated here, so a back
// end has only to fetch, add and interpolate.

#include "core/contract.hpp"
#include "core/point_rays.hpp"
#include "core/slice_ray.hpp"
#include "core/volume.hpp"

#include <vector>

namespace raydepth {

using Int2 = std::array<int, 2>;

/// One sample of one slice, for all the rays of a lattice.
struct alignas(16) SweepTap {
    float t;      ///< Where the rays take it, counted from the slice that the lattice is measured in.
    float before; ///< Its weight in the depth of its own slice.
    float whole;  ///< Its weight in the depth of later slices.
    int slice;
};

/// The voxels of a slice that a lattice answers for, along u and v, and where they fall among its rays.
struct alignas(16) SweepSlice {
    Int2 low;
    Int2 high;
    Float2 first_ray; ///< The place of voxel `low`.
    Float2 rays_per_voxel;

    RAYDEPTH_SHARED float place(int axis, int voxel) const {
        return first_ray[axis] + static_cast<float>(voxel - low[axis]) * rays_per_voxel[axis];
    }
    /// The first voxel whose nearest ray is `ray` or a later one.
    RAYDEPTH_SHARED int voxel_from(int axis, int ray) const {
        const float voxels = (static_cast<float>(ray) - 0.5F - first_ray[axis]) / rays_per_voxel[axis];
        return low[axis] + static_cast<int>(std::ceil(clamped(voxels, 0, static_cast<float>(high[axis] - low[axis]))));
    }
};

/// The rays of a lattice. Voxel centres are whole numbers.
struct SweepRays {
    int major;
    int samples; ///< Taps to a slice.
    Int2 size;
    Float2 corner;
    Float2 pitch;
    Float2 corner_slope;
    Float2 slope_per_ray;

    RAYDEPTH_SHARED float slope(int axis, int ray) const {
        return corner_slope[axis] + static_cast<float>(ray) * slope_per_ray[axis];
    }
    RAYDEPTH_SHARED float place(int axis, int ray, float t) const {
        return corner[axis] + static_cast<float>(ray) * pitch[axis] + t * slope(axis, ray);
    }
    /// In index space, from (u, v, slice).
    template <class T>
    RAYDEPTH_SHARED std::array<T, 3> unturned(T u, T v, T slice) const {
        if (major == 0) return {slice, u, v};
        return {u, major == 1 ? slice : v, major == 1 ? v : slice};
    }
    RAYDEPTH_SHARED float step_mm(const PointRays& beam, int column, int row) const {
        return beam.length_mm(unturned(slope(0, column), slope(1, row), 1.0F));
    }

    /// Whether a tap adds anything to the rays from `first` to `last`.
    RAYDEPTH_SHARED bool touches(const PointRays& beam, const SweepTap& tap, Int2 first, Int2 last) const {
        const float width = major == 0 ? beam.volume_size[1] : beam.volume_size[0];
        const float height = major == 2 ? beam.volume_size[1] : beam.volume_size[2];
        return tap.whole > 0 && place(0, last[0], tap.t) > -1 && place(0, first[0], tap.t) < width &&
               place(1, last[1], tap.t) > -1 && place(1, first[1], tap.t) < height;
    }
};

/// The voxels whose rays move fastest along one axis, in one direction. Slices are in the rays' order, in whole groups
/// that start at multiples of group_slices.
struct VoxelPyramid {
    SweepRays rays;
    int sign;
    std::vector<SweepSlice> slices;
    std::vector<SweepTap> taps;
};

/// Pyramids that between them answer once for each voxel of `box`. Empty if it is better cast ray by ray.
std::vector<VoxelPyramid> plan_voxel_sweep(const PointRays& beam, const VoxelBox& box);

/// Reads between three neighbouring rays, `offset` from the middle one.
class Parabola {
public:
    Parabola() = default;
    RAYDEPTH_SHARED explicit Parabola(float offset)
        : below_(0.5F * offset * (offset - 1)), middle_(1 - offset * offset), above_(below_ + offset),
          offset_(std::abs(offset)) {}

    RAYDEPTH_SHARED float value(float below, float middle, float above) const {
        return below_ * below + middle_ * middle + above_ * above;
    }
    /// At a kink, `value` is wrong by at most three quarters of this.
    RAYDEPTH_SHARED float doubt(float below, float middle, float above) const {
        return offset_ * std::abs(below + above - 2 * middle);
    }

private:
    float below_, middle_, above_, offset_;
};

/// Lighter voxels get no ray of their own. Unless each counts, those are the ones that the accuracy contract leaves
/// out.
RAYDEPTH_SHARED float least_recast_density(const PointRays& beam) {
    return beam.narrow ? 0 : 0.95F * lightest_counted_density;
}

RAYDEPTH_SHARED float harmless_doubt_mm(const PointRays& beam) {
    return beam.narrow ? 0.4F : 2;
}

} // namespace raydepth
