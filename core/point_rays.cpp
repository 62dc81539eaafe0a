#include "core/point_rays.hpp"

#include "core/shot.hpp"
#include "core/volume.hpp"

#include <glm/matrix.hpp>

namespace raydepth {

PointRays point_rays(const Shot& shot, const Grid& grid) {
    // In a small volume, edges are a large share of the voxels, and more samples cost little.
    constexpr std::size_t few_voxels = 1 << 22;
    const glm::dvec3 heading = -shot.orientation().towards_source();
    return {.nearest = shot.interpolation == Interpolation::nearest,
            .narrow = grid.voxel_count() < few_voxels,
            .parallel = shot.parallel,
            .volume_size = narrowed(grid.size),
            .source = narrowed(grid.index_from_patient(shot.source_mm())),
            .heading = narrowed(glm::inverse(grid.steps_mm) * heading),
            .ahead_mm = narrowed(heading * grid.steps_mm),
            .steps_mm = columns_of(grid.steps_mm)};
}

PointGrid point_grid(const Grid& points, const Grid& volume) {
    // A volume's own voxels must come out as whole numbers.
    const glm::dmat3 steps =
        points.steps_mm == volume.steps_mm ? glm::dmat3(1) : glm::inverse(volume.steps_mm) * points.steps_mm;
    return {{points.size.x, points.size.y, points.size.z},
            narrowed(volume.index_from_patient(points.origin_mm)),
            columns_of(steps)};
}

} // namespace raydepth
