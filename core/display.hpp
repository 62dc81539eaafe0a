#pragma once

#include "core/colour_map.hpp"

#include <glm/vec2.hpp>

#include <optional>
#include <span>
#include <string>

namespace raydepth {

inline constexpr float min_window_mm = 0.1F;

/// How depths are shown. Changing it casts no rays.
struct Display {
    ColourMap colour_map = ColourMap::inferno;
    std::optional<glm::vec2> window_mm; ///< The depths at the two ends of the colour map. Unset, they fit the picture.
    float contour_mm = 0;               ///< The interval between iso-depth lines, or 0 for none.
    bool annotated = true;
    bool uncalibrated = false;  ///< The values rest on a guessed rescale, and must not be called mm.
    bool is_difference = false; ///< The values have a sign, and get colours of their own that are dark at 0.

    const ColourTable& colours() const { return is_difference ? diverging_table() : colour_table(colour_map); }
    glm::vec3 colour_of(float depth_mm) const;
    /// That of the contours or, with none, one that suits the window.
    float line_interval_mm() const;
    glm::vec2 window() const { return window_mm.value_or(glm::vec2(0, 400)); }

    /// The command-line options that give this display.
    std::string as_options() const;
};

/// How depth is laid over a slice of the CT.
struct Wash {
    glm::vec2 window_hu{-160, 240};
    float opacity = 0.5F;
    bool has_lines = true;
};

/// From 0 to a round figure that all but `share_beyond` of the depths lie under; for differences, to either side of 0.
/// NaN does not count.
glm::vec2 fitting_window_mm(std::span<const float> depth_mm, bool are_differences, double share_beyond = 0.001);

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double round_step_below(double limit);

/// The colour of one pixel of a depth map, as the viewer's shader gives it.
glm::vec3 shade(std::span<const float> depth_mm, glm::ivec2 size, glm::ivec2 pixel, const Display& display);

} // namespace raydepth
