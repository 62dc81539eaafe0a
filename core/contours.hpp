#pragma once

#include "core/plan.hpp"

#include <span>
#include <vector>

namespace raydepth {

/// A closed polygon in patient space, or a lone point.
using Contour = std::vector<glm::dvec3>;

struct DrawnStructure {
    Structure structure;
    std::vector<Contour> contours;
};

/// Gives each structure of one set its mask, or its problem.
///
/// A voxel is inside if its centre is within an odd number of the contours in the nearest plane, which makes holes and
/// islands. A plane reaches half way to the next that anything in the set is drawn on, but not across a gap.
std::vector<Structure> fill_contours(std::span<const DrawnStructure> drawn, const Grid& grid);

} // namespace raydepth
