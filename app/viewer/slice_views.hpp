#pragma once

#include "core/display.hpp"
#include "core/slice_plane.hpp"

#include <array>
#include <optional>

namespace raydepth::app {

/// Where the three slices are, and how they look.
struct SliceViews {
    glm::dvec3 crosshair_mm{0}; ///< Every plane passes through it.
    glm::dvec3 centre_mm{0};    ///< In the middle of every view.
    double zoom = 1;
    std::array<glm::ivec2, 3> sizes{}; ///< In pixels; 0 for a view that is not on screen.
    Wash wash;

    void reset(const Grid& grid, const glm::dvec3& place_mm);
    /// Keeps it within the volume's bounds.
    void move_crosshair(const Grid& grid, const glm::dvec3& place_mm);
    /// Moves the crosshair by about that many voxels, out of the screen.
    void scroll(const Grid& grid, Cut cut, double voxels);
    /// `fixed_mm` stays where it is on screen.
    void zoom_by(double factor, const glm::dvec3& fixed_mm);

    std::optional<Grid> plane(const Grid& grid, Cut cut) const;
};

} // namespace raydepth::app
