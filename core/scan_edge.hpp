#pragma once

// Where the patient goes on past the scan. A ray that enters there has missed tissue, and reads too shallow.

#include "core/calibration.hpp"
#include "core/point_rays.hpp"
#include "core/volume.hpp"

#include <glm/vec2.hpp>

#include <span>
#include <string>
#include <vector>

namespace raydepth {

/// One of the six faces of a volume, with the part of it that cuts through the patient.
struct CutFace {
    int axis;
    int side;        ///< -1 before the first slice, 1 past the last.
    float place;     ///< Along the axis.
    glm::ivec2 size; ///< Along u and v.
    std::vector<std::uint8_t> is_cut;
    std::string fault; ///< What to say of a ray that meets it.

    bool cuts(glm::ivec2 cell) const { return is_cut[static_cast<std::size_t>(cell.y) * size.x + cell.x] != 0; }
    /// Whether a ray passes inwards through the cut, between its source and s = `end`.
    bool is_entered_by(const Ray& ray, float end) const;
    /// Whether any ray of the beam could.
    bool is_turned_to(const PointRays& beam) const;
    /// Whether a ray meets the patient anywhere beyond the face, if the cut's shape is taken to go on unchanged.
    bool is_passed_by(const Ray& ray, float end) const;
};

class ScanEdge {
public:
    ScanEdge() = default;
    ScanEdge(const Volume& volume, const Calibration& calibration, const VoxelBox& crop);

    /// Those that cut the patient somewhere.
    std::span<const CutFace> faces() const { return faces_; }

private:
    std::vector<CutFace> faces_;
};

} // namespace raydepth
