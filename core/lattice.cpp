#include "core/lattice.hpp"

#include "core/march.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>

#include <algorithm>
#include <optional>

namespace raydepth {
namespace {

/// A convex part of the image, in pixels from its centre.
using Polygon = std::vector<glm::dvec2>;

/// The part where `side`, a linear function, is not negative.
template <class Side>
Polygon clipped(const Polygon& polygon, Side side) {
    Polygon kept;
    for (std::size_t at = 0; at < polygon.size(); ++at) {
        const glm::dvec2 from = polygon[at], to = polygon[(at + 1) % polygon.size()];
        const double before = side(from), after = side(to);
        if (before >= 0) kept.push_back(from);
        if ((before < 0) != (after < 0)) kept.push_back(glm::mix(from, to, before / (before - after)));
    }
    return kept;
}

double area(const Polygon& polygon) {
    double twice = 0;
    for (std::size_t at = 0; at < polygon.size(); ++at) {
        const glm::dvec2 from = polygon[at], to = polygon[(at + 1) % polygon.size()];
        twice += from.x * to.y - from.y * to.x;
    }
    return std::abs(twice) / 2;
}

/// The pixels of an image whose rays belong to one pyramid.
class Pyramid {
public:
    Pyramid(const RayField& rays, int major, int sign)
        : rays_(&rays), major_(major), sign_(sign), size_(widened(rays.volume_size)),
          source_(widened(rays.isocenter) - widened(rays.central_direction)) {
        near_ = sign > 0 ? -1 : size_[major];
        far_ = size_[major] - 1 - near_;
        if (is_cone() && sign * (source_[major] - near_) > 0) near_ = source_[major];
    }

    std::optional<Lattice> plan(bool draft) const {
        // Sweeping a ray costs about this share of casting it. A small image is not worth the preparation.
        constexpr double sweep_cost = 1.0 / 40, fewest_pixels = 4096;
        if (sign_ * (far_ - near_) < 1) return std::nullopt;
        const Polygon pixels = pixels_that_hit();
        if (area(pixels) < fewest_pixels) return std::nullopt;

        glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL);
        for (const glm::dvec2 pixel : pixels) {
            low = glm::min(low, place(pixel, far_));
            high = glm::max(high, place(pixel, far_));
        }
        Lattice lattice{.major = major_,
                        .sign = sign_,
                        .samples = draft ? 1 : samples(pixels),
                        .far = far_,
                        .pitch = pitch(high - low, area(pixels), draft)};
        lattice.slice_step = draft ? static_cast<int>(std::ceil(size_[major_] / draft_slices)) : 1;
        lattice.convergence = is_cone() ? 1 / (far_ - source_[major_]) : 0;
        lattice.tilt = is_cone() ? -lattice.convergence * across(source_, major_) : slopes({0, 0});
        lattice.mean_scale = lattice.scale((near_ + far_) / 2);
        const glm::dvec2 mean_pitch = lattice.pitch * lattice.mean_scale;
        const glm::dvec2 margin(lattice_margin(mean_pitch.x), lattice_margin(mean_pitch.y));
        const glm::dvec2 size = glm::ceil((high - low) / lattice.pitch) + 2.0 * margin + 1.0;
        if (glm::compMul(size) * sweep_cost > area(pixels) || glm::compMul(size) > max_lattice_rays)
            return std::nullopt;
        lattice.size = size;
        lattice.corner = low - margin * lattice.pitch;
        return lattice;
    }

private:
    static constexpr double max_lattice_rays = 1 << 26, draft_slices = 256;

    bool is_cone() const { return rays_->divergence != 0; }

    glm::dvec3 offset(glm::dvec2 pixel) const {
        return pixel.x * widened(rays_->column_step) + pixel.y * widened(rays_->row_step);
    }
    glm::dvec3 direction(glm::dvec2 pixel) const {
        return widened(rays_->central_direction) + double{rays_->divergence} * offset(pixel);
    }
    double advance(glm::dvec2 pixel) const { return sign_ * direction(pixel)[major_]; }
    glm::dvec2 slopes(glm::dvec2 pixel) const { return across(direction(pixel), major_) / direction(pixel)[major_]; }

    /// Where the pixel's ray meets slice t, times `advance`. Unlike the place itself, this is linear in the pixel.
    glm::dvec2 scaled_place(glm::dvec2 pixel, double t) const {
        const glm::dvec3 start = is_cone() ? source_ : widened(rays_->isocenter) + offset(pixel);
        return across(start, major_) * advance(pixel) + sign_ * (t - start[major_]) * across(direction(pixel), major_);
    }
    glm::dvec2 place(glm::dvec2 pixel, double t) const { return scaled_place(pixel, t) / advance(pixel); }

    Polygon pixels_that_hit() const {
        const glm::dvec2 half = glm::dvec2(rays_->width, rays_->height) / 2.0;
        Polygon pixels{-half, {half.x, -half.y}, half, {-half.x, half.y}};
        const glm::dvec2 centre = (across(size_, major_) - 1.0) / 2.0;
        for (int axis = 0; axis < 2; ++axis) {
            for (const double side : {-1.0, 1.0}) {
                pixels = clipped(pixels, [&](glm::dvec2 pixel) {
                    return advance(pixel) - side * across(direction(pixel), major_)[axis];
                });
                // Rays that head for the inside of a face are furthest inside it at the far end; others, at the near.
                const double face = centre[axis] + side * (centre[axis] + 1);
                const double heading = is_cone() ? face - across(source_, major_)[axis] : sign_ * slopes({0, 0})[axis];
                const double t = side * heading < 0 ? far_ : near_;
                pixels = clipped(pixels, [&](glm::dvec2 pixel) {
                    return side * (face * advance(pixel) - scaled_place(pixel, t)[axis]);
                });
            }
        }
        return pixels;
    }

    int samples(const Polygon& pixels) const {
        SliceRay worst{};
        for (const glm::dvec2 pixel : pixels) {
            const double step_mm = glm::length(direction(pixel) * widened(rays_->spacing_mm)) / advance(pixel);
            worst.step_mm = std::max(worst.step_mm, static_cast<float>(step_mm));
            worst.u_slope = std::max(worst.u_slope, static_cast<float>(glm::compMax(glm::abs(slopes(pixel)))));
        }
        return samples_in_sweep(worst, rays_->narrow);
    }

    glm::dvec2 pitch(glm::dvec2 extent, double pixels, bool draft) const {
        // The first two keep interpolation between rays inside the contract. A small field is given more rays than
        // they ask for, because one edge can fill it.
        constexpr double most_voxels = 0.6, most_mm = 0.6, cheap_rays = 200'000;
        // A draft has about a ray for each pixel, within what resampling can span.
        if (draft)
            return glm::dvec2(std::clamp(1.2 * std::sqrt(glm::compMul(extent) / pixels), 0.25, max_lattice_pitch));
        const glm::dvec2 limit =
            glm::min(glm::dvec2(most_voxels), most_mm / across(widened(rays_->spacing_mm), major_));
        const double refinement = std::sqrt(std::min(cheap_rays, 2 * pixels) / glm::compMul(extent / limit));
        return glm::max(limit / std::max(refinement, 1.0), 0.02);
    }

    const RayField* rays_;
    int major_;
    int sign_;
    glm::dvec3 size_;
    glm::dvec3 source_;
    double near_; ///< The first and last slices that matter, in the rays' order.
    double far_;
};

} // namespace

double Lattice::sampling_t(int slice, float shift) const {
    const double source = convergence != 0 ? far - 1 / convergence : -sign * HUGE_VAL, ahead = sign * (slice - source);
    if (ahead >= 1) return slice + double{shift};
    return source +
           sign * std::max(ahead + slice_share(static_cast<float>(ahead), 0, 2).place(static_cast<float>(sign) * shift),
                           0.0);
}

LatticeEnds::LatticeEnds(const Lattice& lattice, const RayField& rays) : lattice_(&lattice) {
    const glm::dvec3 central = widened(rays.central_direction);
    glm::dvec3 normal = glm::cross(widened(rays.column_step), widened(rays.row_step));
    normal /= glm::dot(normal, central);
    normal_across_ = across(normal, lattice.major);
    normal_along_ = normal[lattice.major];
    source_distance_ = glm::dot(normal, widened(rays.isocenter)) - 1;
    stop_distance_ = source_distance_ + 1 + rays.end;
}

double LatticeEnds::crossing(glm::dvec2 ray, double distance) const {
    const glm::dvec2 place = lattice_->corner + ray * lattice_->pitch;
    // A corner of the lattice that no pixel uses can point away from the plane.
    const double approach = lattice_->sign * (normal_along_ + glm::dot(normal_across_, lattice_->slopes(ray)));
    return lattice_->far + lattice_->sign *
                               (distance - glm::dot(normal_across_, place) - normal_along_ * lattice_->far) /
                               std::max(approach, 1e-12);
}

glm::dvec2 LatticeEnds::of(glm::dvec2 ray) const {
    const double source =
        lattice_->convergence != 0 ? lattice_->far - 1 / lattice_->convergence : crossing(ray, source_distance_);
    const double stop = crossing(ray, stop_distance_);
    return lattice_->sign > 0 ? glm::dvec2(source, std::max(stop, source)) : glm::dvec2(std::min(stop, source), source);
}

int samples_in_sweep(const SliceRay& worst, bool in_narrow_field) {
    // Interpolating between rays blurs, so one sample a slice serves up to a longer drift than it does ray by ray.
    constexpr float harmless_drift_mm = 2;
    const bool one_serves = worst.step_mm * worst.steepest_slope() <= harmless_drift_mm && !in_narrow_field;
    return one_serves ? 1 : samples_per_slice(worst, in_narrow_field);
}

int half_voxel_in_rays(double mean_pitch) {
    return std::max(static_cast<int>(std::lround(0.5 / mean_pitch)), 1);
}

int lattice_margin(double mean_pitch) {
    return 4 + half_voxel_in_rays(mean_pitch);
}

std::vector<Lattice> plan_lattices(const RayField& rays, bool draft) {
    std::vector<Lattice> lattices;
    if (rays.nearest && !draft) return lattices;
    for (int pyramid = 0; pyramid < 6; ++pyramid) {
        if (const auto lattice = Pyramid(rays, pyramid / 2, pyramid % 2 == 0 ? 1 : -1).plan(draft))
            lattices.push_back(*lattice);
    }
    return lattices;
}

} // namespace raydepth
