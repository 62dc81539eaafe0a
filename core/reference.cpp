#include "core/reference.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace raydepth {
namespace {

/// The points `start + s * direction` of index space, for s from 0 to `end`.
struct Line {
    glm::dvec3 start;
    glm::dvec3 direction;
    double end;
};

/// Every s, in order, at which the line meets a plane `index = whole number + phase` within reach of the volume.
std::vector<double> crossings(const Line& line, const glm::ivec3& size, double phase) {
    double first = 0, last = line.end;
    for (int axis = 0; axis < 3; ++axis) {
        if (line.direction[axis] == 0) continue;
        const double a = (-1 - line.start[axis]) / line.direction[axis];
        const double b = (size[axis] - line.start[axis]) / line.direction[axis];
        first = std::max(first, std::min(a, b));
        last = std::min(last, std::max(a, b));
    }
    if (first >= last) return {};

    std::vector<double> cuts{first, last};
    for (int axis = 0; axis < 3; ++axis) {
        if (line.direction[axis] == 0) continue;
        for (int plane = -1; plane <= size[axis]; ++plane) {
            const double s = (plane + phase - line.start[axis]) / line.direction[axis];
            if (s > first && s < last) cuts.push_back(s);
        }
    }
    std::ranges::sort(cuts);
    return cuts;
}

template <class T>
double integrate(const Line& line, const Buffer<T>& values, const Grid& grid, const Calibration& calibration,
                 Interpolation interpolation) {
    const auto density = [&](const glm::dvec3& voxel) {
        const bool inside = all(greaterThanEqual(voxel, glm::dvec3(0))) && all(lessThan(voxel, glm::dvec3(grid.size)));
        return inside ? calibration.density(values[grid.offset_of(voxel)]) : 0.0;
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

double reference_depth_mm(const Volume& volume, const Calibration& calibration, const Shot& shot, glm::ivec2 pixel) {
    const Orientation view = shot.orientation();
    const glm::dvec2 from_centre = shot.pixel_mm * (glm::dvec2(pixel) - glm::dvec2(shot.size - 1) / 2.0);
    const glm::dvec3 offset = from_centre.x * view.right - from_centre.y * view.up;
    const glm::dvec3 source = shot.source_mm() + (shot.parallel ? offset : glm::dvec3(0));
    const glm::dvec3 direction = shot.isocenter_mm + offset - source;

    const glm::dmat3 index_from_patient = glm::inverse(volume.grid.steps_mm);
    const Line line{.start = index_from_patient * (source - volume.grid.origin_mm),
                    .direction = index_from_patient * direction,
                    .end = shot.stop_mm ? 1 + *shot.stop_mm / shot.sad_mm : std::numeric_limits<double>::infinity()};
    const auto along_line = [&](const auto& values) {
        return integrate(line, values, volume.grid, calibration, shot.interpolation);
    };
    return glm::length(direction) * std::visit(along_line, volume.values);
}

} // namespace raydepth
