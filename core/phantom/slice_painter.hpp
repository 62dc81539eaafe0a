#pragma once

#include "core/volume.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <vector>

namespace raydepth::phantom {

/// What a shape is made of: a shell around a core, laid only over HU from `over_from` to `over_to`.
struct Tissue {
    float hu;
    float shell_hu = hu;
    float shell_mm = 0;
    float over_from = -2000;
    float over_to = 5000;
};

/// A shape within the slice: an ellipse at a squareness of 0, a rounded box at 1.
struct Oval {
    glm::vec2 centre;
    glm::vec2 radii;
    float squareness = 0;
    float turn_deg = 0;
};

struct Ellipsoid {
    glm::vec3 centre;
    glm::vec3 radii;
    float turn_deg = 0; ///< About the long axis of the patient.
};

/// A rod with round ends. `z_stretch` makes its cross-section taller, as a rib's is.
struct Rod {
    glm::vec3 from;
    glm::vec3 to;
    float from_radius;
    float to_radius;
    float z_stretch = 1;
};

/// Paints shapes, given in patient mm, into one slice of HU with soft edges.
class SlicePainter {
public:
    explicit SlicePainter(const Grid& grid);

    /// Moves to slice `z`, and fills it with air.
    void begin_slice(int z);
    float z_mm() const { return z_mm_; }
    const float* row(int y) const { return &hu_[static_cast<std::size_t>(y) * grid_.size.x]; }

    void paint(const Oval& oval, const Tissue& tissue);
    void paint(const Ellipsoid& ellipsoid, const Tissue& tissue);
    void paint(const Rod& rod, const Tissue& tissue);

private:
    /// `distance_mm(x, y)` is negative inside the shape, all of which lies from `low` to `high`.
    template <class Distance>
    void fill(glm::vec2 low, glm::vec2 high, Tissue tissue, Distance distance_mm);

    Grid grid_;
    float edge_mm_;
    float z_mm_ = 0;
    std::vector<float> hu_;
};

} // namespace raydepth::phantom
