#pragma once

// The pixel of each mode that samples HU, written once for both back ends. A back end supplies Codes, with:
//
//   Real                                     see core/lanes.hpp
//   void sample(place, Real& code)           the trilinear code
//   Triple<Real> gradient(place, wanted)     along each index, the code one voxel on less that one voxel back

#include "core/lighting.hpp"
#include "core/sight_path.hpp"

namespace raydepth {

/// A ray ends once no more than this of what lies behind would show.
inline constexpr float hidden_share = 0.01F;

/// From 0 to 1, and unlike that of the pixel's neighbours: the R2 sequence (Roberts 2018), in 16 bits.
template <class Real>
RAYDEPTH_SHARED Real dither(const IntOf<Real>& column, const IntOf<Real>& row) {
    return converted<Real>((49471 * column + 37345 * row) & 0xFFFF) * 0x1p-16F;
}

/// The rays of some pixels through a ValueGrid.
template <class Codes>
class SightRays {
public:
    using Real = Codes::Real;
    using Int = IntOf<Real>;
    using Mask = MaskOf<Real>;

    /// A draft takes longer steps.
    RAYDEPTH_SHARED SightRays(const RayField& rays, const Int& column, const Int& row, const SightView& sight,
                              const Codes& codes, bool draft = false)
        : ray_(rays.ray_at(converted<Real>(column), converted<Real>(row))),
          path_(ray_, rays.end, sight, step_mm_of(sight, draft)), phase_(dither<Real>(column, row)), rays_(rays),
          sight_(sight), codes_(codes), draft_(draft) {}

    /// `depth_to(s, wanted)` gives the radiological depth of a point of each ray, for a surface.
    template <Mode Wanted, class DepthTo>
    RAYDEPTH_SHARED Real pixels(DepthTo depth_to) const {
        if constexpr (Wanted == Mode::surface) return surface(depth_to);
        return Wanted == Mode::mip ? maximum_hu() : composite();
    }

private:
    RAYDEPTH_SHARED static float step_mm_of(const SightView& sight, bool draft) {
        return (draft ? 3.0F : 1.0F) * sight.step_mm;
    }

    /// `linear` takes the interpolant wherever the ray meets a plane of voxel centres, which is where it peaks but for
    /// the slight bulge within a cell. `nearest` takes each voxel that the ray crosses.
    RAYDEPTH_SHARED Real maximum_hu() const {
        constexpr float hair = 0.004F, glance_steps = 24;
        const float shift = rays_.nearest ? 0.5F : 0;
        const Real end = path_.end;
        Real best{};
        // A quick look along the whole ray rules most bricks out.
        for (Real t{}; any_of(t < end);) {
            best = t < end ? greater(best, code_at(lesser(t, end))) : best;
            t += glance_steps;
        }
        for (Real t{}; any_of(t < end);) {
            for (Mask may_jump = t < end; any_of(may_jump);) {
                const auto brick = path_.cell_at(lesser(t + hair, end), brick_side);
                const Triple<Int> pile{brick[0] / pile_bricks, brick[1] / pile_bricks, brick[2] / pile_bricks};
                const Mask passes_pile = converted<Real>(sight_.pile_highest.at(pile)) <= best;
                may_jump = may_jump && converted<Real>(sight_.brick_highest.at(brick)) <= best;
                const Real beyond =
                    passes_pile ? path_.leaves(pile, pile_bricks * brick_side) : path_.leaves(brick, brick_side);
                t = may_jump ? lesser(greater(beyond, t + hair), end) : t;
                may_jump = may_jump && t < end;
            }
            RAYDEPTH_UNROLLED
            for (int at = 0; at < sample_batch; ++at) {
                const Real leaves =
                    draft_ ? t + 1 : path_.leaves(path_.cell_at(t + hair, 1, shift), 1, Int{} + 1, shift);
                const Real next = lesser(greater(leaves, t + hair), end);
                best = t < end ? greater(best, code_at(rays_.nearest ? 0.5F * (t + next) : next)) : best;
                t = next;
            }
        }
        return sight_.lowest_hu + sight_.hu_per_code * best;
    }

    /// Front to back, over black. Each stretch takes the mean of the transfer function over all the codes that it
    /// passes through, so that no thin layer falls between samples, and neighbouring rays sample out of step. Together
    /// these leave no rings.
    RAYDEPTH_SHARED Real composite() const {
        if (!any_of(path_.end > 0)) return Real{};
        const Lighting<Real> lighting(ray_, rays_, sight_);
        Triple<Real> colour{};
        Real clear = Real{} + 1;
        walk(phase_, path_.end > 0, [&](const Stretch<Real>& stretch, Mask& goes_on) {
            const Real least = lesser(stretch.first_code, stretch.last_code),
                       most = greater(stretch.first_code, stretch.last_code);
            const Mask shows = goes_on && most >= sight_.first_shown && least <= sight_.last_shown;
            if (!any_of(shows)) return;
            const Int first = bin_of(least), end = bin_of(most) + 1;
            const std::array<Real, 4> sums = sight_.sums_between<Real>(first, end);
            const Real length_mm = (stretch.to - stretch.from) * step_mm_of(sight_, draft_);
            const Real extinction = quotient(sums[3] * sight_.extinction_per_mm, converted<Real>(end - first));
            const Real weight = shows ? clear * (1 - decay(extinction * length_mm)) : 0;

            const Mask is_cut = stretch.from < 3 && path_.entry_axis >= 0 && stretch.first_code >= sight_.first_shown;
            const auto [matt, gloss] =
                lighting.on(gradient_at(shown_middle(stretch), shows, is_cut), tissue_noise_hu / sight_.hu_per_code);
            const Real per_sum = quotient(weight * matt, greater(sums[3], Real{} + 1));
            RAYDEPTH_UNROLLED
            for (int part = 0; part < 3; ++part) colour[part] += per_sum * sums[part] + weight * gloss;
            clear -= weight;
            goes_on = goes_on && clear > hidden_share;
        });
        return packed_colour(colour);
    }

    template <class DepthTo>
    RAYDEPTH_SHARED Real surface(DepthTo depth_to) const {
        const Mask meets_box = path_.end > 0;
        if (!any_of(meets_box)) return Real{} + NAN;
        // From a source inside the surface, the first crossing leads out of it.
        const Mask starts_in = code_at(Real{}) >= sight_.first_shown, leads_out = starts_in && path_.entry_axis < 0;
        const Mask is_cut = starts_in && !leads_out;
        const auto is_past = [&](const Real& code) { return (code >= sight_.first_shown) != leads_out; };
        Mask hits = meets_box && is_cut;
        Real from{}, to{};
        walk(Real{}, meets_box && !is_cut, [&](const Stretch<Real>& stretch, Mask& goes_on) {
            const Mask crosses = goes_on && is_past(stretch.last_code);
            from = crosses ? stretch.from : from;
            to = crosses ? stretch.to : to;
            hits = hits || crosses;
            goes_on = goes_on && !crosses;
        });
        if (!any_of(hits)) return Real{} + NAN;
        for (int halving = 0; halving < 6; ++halving) {
            const Real middle = 0.5F * (from + to);
            const Mask is_before = is_past(code_at(middle));
            from = is_before ? from : middle;
            to = is_before ? middle : to;
        }
        const Real t = 0.5F * (from + to);
        const auto [matt, gloss] = Lighting<Real>(ray_, rays_, sight_).on(gradient_at(t, hits, is_cut), 1e-3F);
        return hits ? with_light<Real>(depth_to(path_.first_s + t * path_.s_per_step, hits), matt + gloss) : NAN;
    }

    RAYDEPTH_SHARED Real code_at(const Real& t) const {
        Triple<Real> place = path_.at(t);
        if (rays_.nearest) place = {rounded(place[0]), rounded(place[1]), rounded(place[2])};
        Real code;
        codes_.sample(place, code);
        return code;
    }

    RAYDEPTH_SHARED Int bin_of(const Real& code) const { return converted<Int>(code * sight_.tallies_per_code + 0.5F); }

    /// Light falls where a stretch begins to show. Its plain middle would move through a thin wall from ray to ray.
    RAYDEPTH_SHARED Real shown_middle(const Stretch<Real>& stretch) const {
        const Real first = stretch.first_code, rise = stretch.last_code - first;
        const Real middle = 0.5F * (within(first, sight_.first_shown, sight_.last_shown) +
                                    within(stretch.last_code, sight_.first_shown, sight_.last_shown));
        const Real share = magnitude(rise) > 1 ? quotient(middle - first, rise) : 0.5F;
        return stretch.from + within(share, 0, 1) * (stretch.to - stretch.from);
    }

    /// In patient space. Where the crop box cuts through something, its face is the surface.
    RAYDEPTH_SHARED Triple<Real> gradient_at(const Real& t, const Mask& wanted, const Mask& is_cut) const {
        Triple<Real> gradient = codes_.gradient(path_.at(t), wanted);
        RAYDEPTH_UNROLLED
        for (int axis = 0; axis < 3; ++axis) {
            const Real across_face = path_.entry_axis == axis ? Real{} + 65535 : Real{};
            gradient[axis] = is_cut ? across_face : gradient[axis];
        }
        return combined(sight_.normals, gradient);
    }

    template <class Visit>
    RAYDEPTH_SHARED void walk(const Real& phase, const Mask& wanted, Visit visit) const {
        walk_shown(path_, sight_, phase, wanted, [&](const Real& t) { return code_at(t); }, visit);
    }

    RayOf<Real> ray_;
    SightPath<Real> path_;
    Real phase_;
    const RayField& rays_;
    const SightView& sight_;
    Codes codes_;
    bool draft_;
};

} // namespace raydepth
