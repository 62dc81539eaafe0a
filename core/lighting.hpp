#pragma once

#include "core/sight_view.hpp"

namespace raydepth {

/// What noise alone changes HU by over 2 mm, within one tissue.
inline constexpr float tissue_noise_hu = 24;

template <class Real>
struct Light {
    Real matt; ///< A share of the surface's own colour.
    Real gloss;
};

/// A lamp above and to the left of the source.
template <class Real>
class Lighting {
public:
    RAYDEPTH_SHARED Lighting(const RayOf<Real>& ray, const RayField& rays, const SightView& sight) {
        constexpr float rightwards = 0.25F, downwards = 0.35F;
        const Triple<Real> ahead = unit(combined(sight.steps_mm, ray.direction));
        const Float3 right = unit(combined(sight.steps_mm, rays.column_step)),
                     down = unit(combined(sight.steps_mm, rays.row_step));
        for (int axis = 0; axis < 3; ++axis)
            lamp_[axis] = ahead[axis] + (rightwards * right[axis] + downwards * down[axis]);
        lamp_ = unit(lamp_);
        halfway_ = unit(Triple<Real>{lamp_[0] + ahead[0], lamp_[1] + ahead[1], lamp_[2] + ahead[2]});
    }

    /// On either side of the plane across a gradient in patient space. One that is not well above `noise` marks no
    /// surface, and is lit evenly.
    RAYDEPTH_SHARED Light<Real> on(const Triple<Real>& gradient, float noise) const {
        constexpr float ambient = 0.2F, diffuse = 0.78F, specular = 0.18F, even = 0.7F;
        const Real squared = dot(gradient, gradient), per_length = inverse_root(squared + noise * noise);
        const Real doubt = 1 - squared * per_length * per_length;
        // The bound keeps its power from becoming a denormal, which is slow.
        Real glint = within(magnitude(dot(gradient, halfway_)) * per_length, 0.25F, 1);
        for (int squaring = 0; squaring < 5; ++squaring) glint *= glint;
        return {ambient + diffuse * (magnitude(dot(gradient, lamp_)) * per_length + even * doubt * doubt),
                specular * glint};
    }

private:
    Triple<Real> lamp_; ///< The direction in which its light goes.
    Triple<Real> halfway_;
};

} // namespace raydepth
