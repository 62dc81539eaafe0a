#pragma once

// Lines that show where structures and the scan's edge are. Places are in pixels from a picture's top left corner.

#include "core/mask.hpp"
#include "core/scan_edge.hpp"
#include "core/shot.hpp"

#include <glm/vec4.hpp>

#include <vector>

namespace raydepth {

struct Stroke {
    glm::vec2 from;
    glm::vec2 to;
};

struct Outline {
    std::vector<Stroke> strokes;
    glm::vec4 colour{1};
};

inline constexpr float outline_width = 1.3F;
inline constexpr glm::vec4 scan_edge_colour{0.3F, 0.9F, 1, 0.8F};

/// Around all that the mask covers in a beam's-eye view.
std::vector<Stroke> silhouette(const Mask& mask, const Grid& grid, const Shot& shot);

/// Around the mask where a plane, one voxel deep, cuts it.
std::vector<Stroke> section(const Mask& mask, const Grid& grid, const Grid& plane);

/// Those of a box's twelve that lie well in front of the source.
std::vector<Stroke> edges(const VoxelBox& box, const Grid& grid, const Shot& shot);

/// Hatching over the rays that enter through a face's cut.
std::vector<Stroke> hatching(const CutFace& face, const Grid& grid, const Shot& shot);

} // namespace raydepth
