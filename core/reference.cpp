#include "core/reference.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace raydepth {
namespace {

/// Every s, in order, at which a line of index space meets a plane `index = whole number + phase` within reach of the
/// volume.
std::vector<double> crossings(const Segment& line, const glm::ivec3& size, double phase) {
    const auto [first, last] = VoxelBox{.size = size}.span_of(line.start, line.direction, 1, 0, line.end);
    if (first >= last || line.direction == glm::dvec3(0)) return {};

    std::vector<double> cuts{first, last};
    for (int axis = 0; axis < 3; ++axis) {
        if (line.direction[axis] == 0) continue;
        const auto [low, high] = std::minmax(
            {line.start[axis] + first * line.direction[axis], line.start[axis] + last * line.direction[axis]});
        for (int plane = static_cast<int>(low) - 1; plane <= high; ++plane) {
            const double s = (plane + phase - line.start[axis]) / line.direction[axis];
            if (s > first && s < last) cuts.push_back(s);
        }
    }
    std::ranges::sort(cuts);
    return cuts;
}

template <class T>
double integrate(const Segment& line, const Buffer<T>& values, const Grid& grid, const Calibration& calibration,
                 Interpolation interpolation, const VoxelBox& crop) {
    const auto density = [&](const glm::dvec3& voxel) {
        return crop.contains(voxel) ? calibration.density(values[grid.offset_of(voxel)]) : 0.0;
    };
    const bool nearest = interpolation == Interpolation::nearest;
    const std::vector<double> cuts = crossings(line, grid.size, nearest ? 0.5 : 0.0);

    double sum = 0;
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        const double length = cuts[cut] - cuts[cut - 1];
        const glm::dvec3 middle = line.start + (cuts[cut] - length / 2) * line.direction;
        if (nearest) {
            sum += length * density(glm::floor(middle + 0.5));
            continue;
        }
        // Inside one cell the interpolant is a cubic in s, which two Gauss points integrate exactly.
        const glm::dvec3 gauss_offset = length / 2 * std::numbers::inv_sqrt3 * line.direction;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 voxel = glm::floor(middle) + glm::dvec3(corner & 1, (corner >> 1) & 1, corner >> 2);
            const glm::dvec3 a = 1.0 - glm::abs(middle - gauss_offset - voxel);
            const glm::dvec3 b = 1.0 - glm::abs(middle + gauss_offset - voxel);
            sum += length / 2 * (a.x * a.y * a.z + b.x * b.y * b.z) * density(voxel);
        }
    }
    return sum;
}

} // namespace

Segment segment_through(const Shot& shot, glm::dvec2 offset_mm) {
    const Orientation view = shot.orientation();
    const glm::dvec3 offset = offset_mm.x * view.right + offset_mm.y * view.up;
    const glm::dvec3 source = shot.source_mm() + (shot.parallel ? offset : glm::dvec3(0));
    return {source, shot.isocenter_mm + offset - source,
            shot.stop_mm ? 1 + *shot.stop_mm / shot.sad_mm : std::numeric_limits<double>::infinity()};
}

Segment segment_to(const Shot& shot, const glm::dvec3& point_mm) {
    const glm::dvec3 away = point_mm - shot.source_mm(), heading = -shot.orientation().towards_source();
    const glm::dvec3 direction = shot.parallel ? std::max(glm::dot(away, heading), 0.0) * heading : away;
    return {point_mm - direction, direction, 1};
}

double reference_depth_mm(const Volume& volume, const Calibration& calibration, Interpolation interpolation,
                          const Segment& segment_mm, const std::optional<VoxelBox>& crop) {
    const glm::dmat3 index_from_patient = glm::inverse(volume.grid.steps_mm);
    const Segment line{index_from_patient * (segment_mm.start - volume.grid.origin_mm),
                       index_from_patient * segment_mm.direction, segment_mm.end};
    const auto along_line = [&](const auto& values) {
        return integrate(line, values, volume.grid, calibration, interpolation, crop.value_or(volume.grid.box()));
    };
    return glm::length(segment_mm.direction) * std::visit(along_line, volume.values);
}

double reference_depth_mm(const Volume& volume, const Calibration& calibration, const Shot& shot, glm::ivec2 pixel) {
    return reference_depth_mm(volume, calibration, shot.interpolation, segment_through(shot, shot.offset_mm(pixel)));
}

} // namespace raydepth
