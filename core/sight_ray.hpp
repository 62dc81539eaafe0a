#pragma once

// The pixel of each mode that samples HU, written once for both back ends. A back end supplies Codes, with:
//
//   float at(const Float3& place)          the trilinear code
//   Float3 gradient(const Float3& place)   along each index, `at` one voxel on less `at` one voxel back

#include "core/sight_path.hpp"

namespace raydepth {

/// A ray ends once no more than this of what lies behind would show.
inline constexpr float hidden_share = 0.01F;
/// What noise alone changes HU by over 2 mm, within one tissue.
inline constexpr float tissue_noise_hu = 24;

/// A lamp above and to the left of the source.
class Lighting {
public:
    struct Light {
        float matt; ///< A share of the surface's own colour.
        float gloss;
    };

    RAYDEPTH_SHARED Lighting(const Ray& ray, const RayField& rays, const SightView& sight) {
        const auto direction = [&](const Float3& step) { return unit(combined(sight.steps_mm, step)); };
        const Float3 ahead = direction(ray.direction);
        lamp_ = unit(combined({ahead, direction(rays.column_step), direction(rays.row_step)}, {1, 0.3F, 0.45F}));
        halfway_ = unit({lamp_[0] + ahead[0], lamp_[1] + ahead[1], lamp_[2] + ahead[2]});
    }

    /// On either side of the plane across a gradient in patient space. One that is not well above `noise` marks no
    /// surface, and is lit evenly.
    RAYDEPTH_SHARED Light on(const Float3& gradient, float noise) const {
        constexpr float ambient = 0.2F, diffuse = 0.8F, specular = 0.22F, even = 0.7F;
        const float squared = dot(gradient, gradient), per_length = inverse_root(squared + noise * noise);
        const float doubt = 1 - squared * per_length * per_length;
        float glint = dot(gradient, halfway_) * per_length;
        for (int squaring = 0; squaring < 5; ++squaring) glint *= glint;
        return {ambient + diffuse * (std::abs(dot(gradient, lamp_)) * per_length + even * doubt * doubt),
                specular * glint};
    }

private:
    Float3 lamp_; ///< The direction in which its light goes.
    Float3 halfway_;
};

/// From 0 to 1, and unlike that of the pixel's neighbours: the R2 sequence (Roberts 2018), in 32 bits.
RAYDEPTH_SHARED float dither(int column, int row) {
    const std::uint32_t bits =
        3242174889U * static_cast<std::uint32_t>(column) + 2447445414U * static_cast<std::uint32_t>(row);
    return static_cast<float>(bits >> 8) * 0x1p-24F;
}

/// One pixel's ray through a ValueGrid.
template <class Codes>
class SightRay {
public:
    /// Steps are `coarseness` times their usual length.
    RAYDEPTH_SHARED SightRay(const RayField& rays, int column, int row, const SightView& sight, const Codes& codes,
                             float coarseness = 1)
        : rays_(rays), sight_(sight), codes_(codes), ray_(rays.ray_through(column, row)),
          step_mm_(coarseness * sight.step_mm), path_(ray_, rays.end, sight, step_mm_), phase_(dither(column, row)) {}

    /// `linear` takes the interpolant wherever the ray meets a plane of voxel centres, which is where it peaks but for
    /// the slight bulge within a cell. `nearest` takes each voxel that the ray crosses.
    RAYDEPTH_SHARED float maximum_hu() const {
        constexpr float hair = 0.004F, glance_steps = 8;
        float best = 0;
        // A quick look along the whole ray rules most bricks out.
        for (float t = 0; t < path_.end; t += glance_steps) best = greater(best, code_at(t));
        for (float t = 0; t < path_.end;) {
            const float inside = lesser(t + hair, path_.end), shift = rays_.nearest ? 0.5F : 0;
            const SightPath::Cell brick = path_.cell_at(inside, brick_side);
            const SightPath::Cell pile{brick[0] / pile_bricks, brick[1] / pile_bricks, brick[2] / pile_bricks};
            if (sight_.pile_highest.at(pile) <= best) {
                t = greater(path_.leaves(pile, pile_bricks * brick_side), t + hair);
                continue;
            }
            const float beyond = greater(lesser(path_.leaves(brick, brick_side), path_.end), t + hair);
            for (bool may_beat = sight_.brick_highest.at(brick) > best; may_beat; may_beat = t < beyond - hair) {
                const float next =
                    clamped(path_.leaves(path_.cell_at(t + hair, 1, shift), 1, 1, shift), t + hair, beyond);
                best = greater(best, code_at(lesser(rays_.nearest ? (t + next) / 2 : next, path_.end)));
                t = next;
            }
            t = beyond;
        }
        return sight_.lowest_hu + sight_.hu_per_code * best;
    }

    /// Front to back, over black. Each stretch takes the mean of the transfer function over all the codes that it
    /// passes through, so that no thin layer falls between samples, and neighbouring rays sample out of step. Together
    /// these leave no rings.
    RAYDEPTH_SHARED float composite() const {
        if (path_.end <= 0) return 0;
        const Lighting lighting(ray_, rays_, sight_);
        Float3 colour{};
        float clear = 1;
        walk(phase_, [&](const Stretch& stretch) {
            const float least = lesser(stretch.first_code, stretch.last_code),
                        most = greater(stretch.first_code, stretch.last_code);
            if (most < sight_.first_shown || least > sight_.last_shown) return true;
            const int first = bin_of(least), end = bin_of(most) + 1;
            const Tally below = sight_.tallies[first], above = sight_.tallies[end];
            if (above.extinction == below.extinction) return true;

            const auto sum = static_cast<float>(above.extinction - below.extinction);
            const float length_mm = (stretch.to - stretch.from) * step_mm_;
            const float through =
                exponential(-quotient(sum * sight_.extinction_per_mm * length_mm, static_cast<float>(end - first)));
            const float weight = clear * (1 - through);
            const auto [matt, gloss] = lighting.on(
                gradient_at((stretch.from + stretch.to) / 2, stretch.from < 2 && is_cut_at(stretch.first_code)),
                tissue_noise_hu / sight_.hu_per_code);
            const float per_glow = quotient(weight * matt, sum);
            for (int part = 0; part < 3; ++part)
                colour[part] += per_glow * static_cast<float>(above.glow[part] - below.glow[part]) + weight * gloss;
            clear *= through;
            return clear > hidden_share;
        });
        return packed_colour(colour);
    }

    /// `depth_to(s)` gives the radiological depth of a point of the ray.
    template <class DepthTo>
    RAYDEPTH_SHARED float surface(DepthTo depth_to) const {
        if (path_.end <= 0) return NAN;
        const float level = sight_.first_shown;
        // From a source inside the surface, the first crossing leads out of it.
        const bool starts_in = code_at(0) >= level, leads_out = starts_in && path_.entry_axis < 0;
        const auto is_past = [&](float code) { return (code >= level) != leads_out; };
        Stretch found{.to = starts_in && !leads_out ? 0.0F : -1.0F};
        if (found.to < 0) {
            walk(0, [&](const Stretch& stretch) {
                if (is_past(stretch.last_code)) found = stretch;
                return found.to < 0;
            });
        }
        if (found.to < 0) return NAN;
        for (int halving = 0; halving < 6; ++halving) {
            const float middle = (found.from + found.to) / 2;
            (is_past(code_at(middle)) ? found.to : found.from) = middle;
        }
        const float t = (found.from + found.to) / 2;
        const auto [matt, gloss] = Lighting(ray_, rays_, sight_).on(gradient_at(t, t == 0), 1e-3F);
        return with_light(depth_to(path_.first_s + t * path_.s_per_step), matt + gloss);
    }

private:
    RAYDEPTH_SHARED float code_at(float t) const {
        const Float3 place = path_.at(t);
        return codes_.at(rays_.nearest ? Float3{std::rint(place[0]), std::rint(place[1]), std::rint(place[2])} : place);
    }

    RAYDEPTH_SHARED int bin_of(float code) const { return static_cast<int>(std::rint(code * sight_.tallies_per_code)); }

    RAYDEPTH_SHARED bool is_cut_at(float code) const { return path_.entry_axis >= 0 && code >= sight_.first_shown; }

    /// In patient space. Where the crop box cuts through something, its face is the surface.
    RAYDEPTH_SHARED Float3 gradient_at(float t, bool is_on_face) const {
        const auto across = [&](int axis) { return axis == path_.entry_axis ? 65535.0F : 0; };
        return combined(sight_.normals,
                        is_on_face ? Float3{across(0), across(1), across(2)} : codes_.gradient(path_.at(t)));
    }

    template <class Visit>
    RAYDEPTH_SHARED void walk(float phase, Visit visit) const {
        walk_shown(path_, sight_, phase, [&](float t) { return code_at(t); }, visit);
    }

    const RayField& rays_;
    const SightView& sight_;
    Codes codes_;
    Ray ray_;
    float step_mm_;
    SightPath path_;
    float phase_;
};

} // namespace raydepth
