#pragma once

#include "core/colour_map.hpp"

#include <glm/vec2.hpp>

#include <optional>

namespace raydepth::app {

/// What the column of panels shows.
enum class Page : std::uint8_t { launch, picture, beam, ct, slices, crop, plan, compare };

inline constexpr float least_zoom = 0.7F, most_zoom = 2.5F;

/// What the viewer keeps from one run to the next. None of it changes a value, or says which CT was open.
struct Preferences {
    std::optional<glm::ivec2> window_size;
    float zoom = 1; ///< Of text and panels, on top of the monitor's own scale.
    Page page = Page::launch;
    std::optional<ColourMap> depth_colours;
    glm::ivec2 export_size{2048, 2048};

    bool operator==(const Preferences&) const = default;

    /// The defaults if none have been saved. Throws Error, naming the file, if it cannot be understood.
    static Preferences read();
    void save() const;
};

} // namespace raydepth::app

namespace raydepth {
template <>
inline constexpr std::array names_of<app::Page>{"Launch", "Picture", "Beam", "CT", "Slices", "Crop", "Plan", "Compare"};
} // namespace raydepth
