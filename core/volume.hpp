#pragma once

#include "core/buffer.hpp"
#include "core/hounsfield.hpp"
#include "core/orientation.hpp"

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace raydepth {

inline constexpr int max_voxels_per_axis = 8192;
inline constexpr std::int16_t air_hu = -1000;

/// The voxels from `low` up to `low + size`.
struct VoxelBox {
    glm::ivec3 low{0};
    glm::ivec3 size{0};

    bool operator==(const VoxelBox&) const = default;

    /// The outer corners of its outermost voxels. Bit a of a corner's number says that it is far along axis a.
    std::array<glm::dvec3, 8> corners() const;
    bool contains(const glm::ivec3& voxel) const {
        const glm::ivec3 at = voxel - low;
        return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < size.x && at.y < size.y && at.z < size.z;
    }
    constexpr std::size_t voxel_count() const { return static_cast<std::size_t>(size.x) * size.y * size.z; }
    /// Within an array of the box alone, x fastest.
    constexpr std::size_t offset_of(const glm::ivec3& voxel) const {
        return (static_cast<std::size_t>(voxel.z - low.z) * size.y + voxel.y - low.y) * size.x + voxel.x - low.x;
    }
    /// The part of [first, last] in which `start + s direction` is within `reach` of the outermost centres. If there is
    /// none, its first figure is not the lesser.
    std::pair<double, double> span_of(const glm::dvec3& start, const glm::dvec3& direction, double reach, double first,
                                      double last) const;
    constexpr glm::ivec3 voxel_at(std::size_t offset) const {
        return low + glm::ivec3(offset % size.x, offset / size.x % size.y, offset / size.x / size.y);
    }
};

/// Where voxels lie in patient space (LPS, mm). Integer indices are voxel centres.
struct Grid {
    glm::ivec3 size{1};
    glm::dmat3 steps_mm{1}; ///< Column a is the step from a voxel to the next along index a. It may be sheared.
    glm::dvec3 origin_mm{0};

    glm::dvec3 patient_from_index(const glm::dvec3& index) const { return origin_mm + steps_mm * index; }
    glm::dvec3 index_from_patient(const glm::dvec3& point_mm) const;
    /// The voxel that a point lies in, if any.
    std::optional<glm::ivec3> voxel_at(const glm::dvec3& point_mm) const;
    glm::dvec3 centre_mm() const { return patient_from_index(glm::dvec3(size - 1) / 2.0); }
    glm::dvec3 spacing_mm() const;
    /// The angle between the slices' normal and the direction in which they are stacked.
    double tilt_deg() const;
    /// Whether its axes miss right angles by enough to move a voxel a twentieth of a millimetre.
    bool is_sheared() const;
    VoxelBox box() const { return {glm::ivec3(0), size}; }
    /// The grid of some of its voxels.
    Grid part(const VoxelBox& some) const { return {some.size, steps_mm, patient_from_index(some.low)}; }
    std::size_t slice_voxels() const { return static_cast<std::size_t>(size.x) * size.y; }
    std::size_t voxel_count() const { return slice_voxels() * size.z; }
    std::size_t offset_of(const glm::ivec3& at) const {
        return slice_voxels() * at.z + static_cast<std::size_t>(size.x) * at.y + at.x;
    }

    /// Throws Error unless the size is within limits and the steps span space.
    void validate() const;

    bool operator==(const Grid&) const = default;
};

/// A CT as it was read, before calibration.
struct Volume {
    Grid grid;
    /// HU, x fastest. Whole numbers that fit are held in 16 bits, which halves memory and allows a look-up table.
    std::variant<Buffer<std::int16_t>, Buffer<float>> values;
    PatientPosition position = PatientPosition::hfs;
    std::string format;
    std::string frame_of_reference; ///< The UID of its patient space, where the format has one.
    std::optional<NotHu> not_hu;
    /// What the reader did to the data that a user should know.
    std::vector<std::string> notes;

    float value_at(const glm::ivec3& voxel) const {
        return std::visit([&](const auto& all) { return static_cast<float>(all[grid.offset_of(voxel)]); }, values);
    }
};

} // namespace raydepth
