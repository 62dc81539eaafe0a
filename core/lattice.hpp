#pragma once

// The geometry of the sweep.
//
// Take the rays through evenly spaced points of one slice. Every other slice across the same axis meets them at evenly
// spaced points too, since from a point source one slice is another scaled and shifted. So a slice can be resampled
// onto those rays one axis at a time, with no scattered reads, and added to their running sums.

#include "core/slice_ray.hpp"

#include <glm/vec2.hpp>

#include <vector>

namespace raydepth {

/// Neighbouring rays are never more voxels apart than this.
inline constexpr double max_lattice_pitch = 1.9;

/// The u and v of a vector, within the slices across `major`.
inline glm::dvec2 across(const glm::dvec3& vector, int major) {
    return {vector[u_axis(major)], vector[v_axis(major)]};
}

/// The rays of one pyramid: those that move fastest along `major`, in the direction `sign`. Places within a slice are
/// (u, v) as in SliceRay, but voxel centres are whole numbers.
struct Lattice {
    int major;
    int sign;
    int samples;    ///< Of each slice.
    int slice_step; ///< 1, unless a draft passes over slices.
    glm::ivec2 size;
    double far;         ///< The slice in which `corner` and `pitch` are measured. No voxel lies beyond it.
    glm::dvec2 corner;  ///< The place of ray (0, 0).
    glm::dvec2 pitch;   ///< From one ray to the next.
    double convergence; ///< 1 / (far - the source's slice), or 0 for parallel rays.
    glm::dvec2 tilt;    ///< The slopes of a ray through place (0, 0).
    double mean_scale;  ///< `scale` half way through the volume.

    /// How the rays are spaced at t, as a share of `pitch`.
    double scale(double t) const { return 1 + convergence * (t - far); }
    glm::dvec2 slopes(glm::dvec2 ray) const { return tilt + convergence * (corner + ray * pitch); }
    /// Where ray (0, 0) is at t.
    glm::dvec2 corner_at(double t) const { return corner + slopes({0, 0}) * (t - far); }
    /// The t at which the rays take a sample that would be `shift` from its slice, were the source not near.
    double sampling_t(int slice, float shift) const;
};

/// Where a lattice's rays begin and end, in slices.
class LatticeEnds {
public:
    LatticeEnds(const Lattice& lattice, const RayField& rays);

    /// The lesser first.
    glm::dvec2 of(glm::dvec2 ray) const;

private:
    /// The slice at which a ray crosses the plane `normal . index = distance`.
    double crossing(glm::dvec2 ray, double distance) const;

    const Lattice* lattice_;
    glm::dvec2 normal_across_; ///< The u and v of the normal of the isocenter plane, in index space.
    double normal_along_;
    double source_distance_;
    double stop_distance_;
};

/// How many samples of each slice a lattice takes, given its steepest and longest steps.
int samples_in_sweep(const SliceRay& worst, bool in_narrow_field);

/// Rays beyond those that the image needs, on each side of a lattice, for filters to reach into.
int lattice_margin(double mean_pitch);
/// The distance in rays that comes nearest to half a voxel, but at least 1.
int half_voxel_in_rays(double mean_pitch);

/// A lattice for each pyramid of the image that is quicker swept than cast ray by ray.
std::vector<Lattice> plan_lattices(const RayField& rays, bool draft);

} // namespace raydepth
