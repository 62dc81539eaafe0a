#pragma once

#include "core/buffer.hpp"
#include "core/hounsfield.hpp"
#include "core/orientation.hpp"

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace raydepth {

inline constexpr int max_voxels_per_axis = 8192;
inline constexpr std::int16_t air_hu = -1000;

/// Where voxels lie in patient space (LPS, mm). Integer indices are voxel centres.
struct Grid {
    glm::ivec3 size{1};
    glm::dmat3 steps_mm{1}; ///< Column a is the step from a voxel to the next along index a. It may be sheared.
    glm::dvec3 origin_mm{0};

    glm::dvec3 patient_from_index(const glm::dvec3& index) const { return origin_mm + steps_mm * index; }
    glm::dvec3 centre_mm() const { return patient_from_index(glm::dvec3(size - 1) / 2.0); }
    glm::dvec3 spacing_mm() const;
    /// The angle between the slices' normal and the direction in which they are stacked.
    double tilt_deg() const;
    std::size_t slice_voxels() const { return static_cast<std::size_t>(size.x) * size.y; }
    std::size_t voxel_count() const { return slice_voxels() * size.z; }
    std::size_t offset_of(const glm::ivec3& at) const {
        return slice_voxels() * at.z + static_cast<std::size_t>(size.x) * at.y + at.x;
    }

    /// Throws Error unless the size is within limits and the steps span space.
    void validate() const;
};

/// A CT as it was read, before calibration.
struct Volume {
    Grid grid;
    /// HU, x fastest. Whole numbers that fit are held in 16 bits, which halves memory and allows a look-up table.
    std::variant<Buffer<std::int16_t>, Buffer<float>> values;
    PatientPosition position = PatientPosition::hfs;
    std::string format;
    std::optional<NotHu> not_hu;
    /// What the reader did to the data that a user should know.
    std::vector<std::string> notes;
};

} // namespace raydepth
