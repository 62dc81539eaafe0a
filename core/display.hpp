#pragma once

#include "core/colour_map.hpp"
#include "core/look.hpp"

#include <glm/gtc/type_precision.hpp>
#include <glm/vec2.hpp>

#include <optional>
#include <span>
#include <string>

namespace raydepth {

inline constexpr float narrowest_window = 0.1F;

/// How an image's floats are shown. Changing it casts no rays.
struct Display {
    std::optional<ColourMap> colour_map; ///< Unset, one that suits the quantity.
    std::optional<glm::vec2>
        window_ends;      ///< The values at the two ends of the colour map. Unset, they fit the picture.
    float contour_mm = 0; ///< The interval between iso-depth lines, or 0 for none.
    bool annotated = true;
    bool uncalibrated = false; ///< The values rest on a guessed rescale, and must not be called mm.
    Quantity quantity = Quantity::depth;

    /// Differences get colours of their own, which are dark at 0.
    bool is_difference() const { return quantity == Quantity::difference; }
    bool takes_contours() const { return quantity == Quantity::depth || is_difference(); }
    ColourMap chosen_colours() const;
    const ColourTable& colours() const { return is_difference() ? diverging_table() : colour_table(chosen_colours()); }
    /// What the colour map gives a value.
    glm::vec3 colour_of(float value) const;
    /// That of the contours or, with none, one that suits the window.
    float line_interval_mm() const;
    glm::vec2 window() const { return window_ends.value_or(glm::vec2(0, 400)); }

    /// The command-line options that give this display, each after a space.
    std::string as_options() const;
};

/// How depth is laid over a slice of the CT.
struct Wash {
    glm::vec2 window_hu{-160, 240};
    float opacity = 0.5F;
    bool has_lines = true;
};

/// Up to a round figure that all but `share_beyond` of the values lie under; for differences, to either side of 0.
/// NaN does not count.
glm::vec2 fitting_window(std::span<const float> values, Quantity quantity, double share_beyond = 0.001);

/// Throws UsageError unless the ends rise, and are within reason.
glm::vec2 checked_window(double low, double high);

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double round_step_below(double limit);

/// The colour of one pixel of an image, as the viewer's shader gives it.
glm::vec3 shade(std::span<const float> values, glm::ivec2 size, glm::ivec2 pixel, const Display& display);
/// The same for every pixel, in bytes.
void shade_all(std::span<const float> values, glm::ivec2 size, const Display& display, std::span<glm::u8vec3> colours);

} // namespace raydepth
