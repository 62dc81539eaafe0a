#include "core/slice_plane.hpp"

#include "core/point_rays.hpp"

#include <glm/common.hpp>
#include <tbb/parallel_for.h>

namespace raydepth {

Orientation orientation_of(Cut cut) {
    return anatomical(std::array{Side::inferior, Side::ap, Side::left}.at(static_cast<std::size_t>(cut)));
}

Bounds::Bounds(const Grid& grid) {
    for (const glm::dvec3& corner : grid.box().corners()) {
        const glm::dvec3 at = grid.patient_from_index(corner);
        low_mm = glm::min(low_mm, at);
        high_mm = glm::max(high_mm, at);
    }
}

Grid plane_of(Cut cut, const glm::dvec3& centre_mm, glm::ivec2 size, double pixel_mm) {
    const Orientation view = orientation_of(cut);
    Grid plane{{size, 1}, {pixel_mm * view.right, -pixel_mm * view.up, -view.towards_source()}};
    plane.origin_mm = centre_mm - plane.centre_mm();
    return plane;
}

std::vector<float> resampled(const Volume& volume, const Grid& plane, const std::optional<VoxelBox>& crop) {
    const Grid& grid = volume.grid;
    const PointGrid points = point_grid(plane, grid);
    const glm::vec3 last = grid.size - 1;
    const std::array corners = crop.value_or(grid.box()).corners();
    const glm::vec3 low_face = corners.front(), high_face = corners.back();
    std::vector<float> picture(points.count());
    const auto sample = [&](const auto& values, const glm::vec3& index) {
        if (index != glm::clamp(index, low_face, high_face)) return NAN;
        const glm::vec3 within = glm::clamp(index, glm::vec3(0), last);
        const glm::ivec3 low = within, high = glm::min(low + 1, grid.size - 1);
        const glm::vec3 share = within - glm::vec3(low);
        const auto in_row = [&](int y, int z) {
            return glm::mix<float>(values[grid.offset_of({low.x, y, z})], values[grid.offset_of({high.x, y, z})],
                                   share.x);
        };
        const auto in_slice = [&](int z) { return glm::mix(in_row(low.y, z), in_row(high.y, z), share.y); };
        return glm::mix(in_slice(low.z), in_slice(high.z), share.z);
    };
    const auto fill = [&](const auto& values) {
        tbb::parallel_for(0, plane.size.y, [&](int y) {
            for (int x = 0; x < plane.size.x; ++x)
                picture[plane.offset_of({x, y, 0})] = sample(values, widened(points.at(x, y, 0)));
        });
    };
    std::visit(fill, volume.values);
    return picture;
}

} // namespace raydepth
