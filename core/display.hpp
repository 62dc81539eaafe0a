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
    bool uncalibrated = false; ///< The values rest on a guessed rescale, and must not be called mm.

    glm::vec2 window() const { return window_mm.value_or(glm::vec2(0, 400)); }

    /// The command-line options that give this display.
    std::string as_options() const;
};

/// From 0 to a round figure that all but `share_beyond` of the depths lie under.
glm::vec2 fitting_window_mm(std::span<const float> depth_mm, double share_beyond = 0.001);

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double round_step_below(double limit);

/// The colour of one pixel of a depth map, as the viewer's shader gives it.
glm::vec3 shade(std::span<const float> depth_mm, glm::ivec2 size, glm::ivec2 pixel, const Display& display);

} // namespace raydepth
