#pragma once

// The anatomical planes that a CT is read in. They follow the patient's axes, however the volume's grid lies.

#include "core/names.hpp"
#include "core/orientation.hpp"
#include "core/volume.hpp"

#include <vector>

namespace raydepth {

enum class Cut : std::uint8_t { axial, coronal, sagittal };
template <>
inline constexpr std::array names_of<Cut>{"axial", "coronal", "sagittal"};

/// As radiologists see it: from the feet, from the front, and from the patient's left.
Orientation orientation_of(Cut cut);

/// The box along the patient's axes that holds a grid.
struct Bounds {
    explicit Bounds(const Grid& grid);
    glm::dvec3 low_mm{HUGE_VAL};
    glm::dvec3 high_mm{-HUGE_VAL};
};

/// A picture's pixels as a grid one voxel deep, row 0 at the top.
Grid plane_of(Cut cut, const glm::dvec3& centre_mm, glm::ivec2 size, double pixel_mm);

/// The volume's values, trilinear, at a plane's pixels. Those outside it, or outside `crop`, are NaN.
std::vector<float> resampled(const Volume& volume, const Grid& plane, const std::optional<VoxelBox>& crop = {});

} // namespace raydepth
