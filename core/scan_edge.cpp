#include "core/scan_edge.hpp"

#include "core/slice_ray.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace raydepth {
namespace {

using Cells = std::vector<std::uint8_t>;

/// Tissue is at least this dense and this thick. The shells of couches and masks are thinner, and their foam lighter.
constexpr double tissue_density = 0.5, tissue_mm = 6;

/// Sets each cell to `value` that has a cell of that value within `reach`.
void spread(Cells& cells, glm::ivec2 size, glm::ivec2 reach, std::uint8_t value) {
    for (const int axis : {0, 1}) {
        const Cells before = cells;
        const std::ptrdiff_t stride = axis == 0 ? 1 : size.x;
        for (int distance = 1; distance <= std::min(reach[axis], size[axis] - 1); ++distance) {
            const glm::ivec2 pairs = size - distance * glm::ivec2(1 - axis, axis);
            for (std::ptrdiff_t row = 0; row < pairs.y; ++row) {
                const std::uint8_t *near = &before[row * size.x], *far = near + distance * stride;
                std::uint8_t* out = &cells[row * size.x];
                for (int at = 0; at < pairs.x; ++at) out[at] = far[at] == value ? value : out[at];
                out += distance * stride;
                for (int at = 0; at < pairs.x; ++at) out[at] = near[at] == value ? value : out[at];
            }
        }
    }
}

/// Lungs and gas that tissue surrounds are the patient's too.
void fill_holes(Cells& cells, glm::ivec2 size) {
    constexpr std::uint8_t open_air = 2;
    std::vector<glm::ivec2> front;
    const auto reach = [&](int x, int y) {
        if (x < 0 || y < 0 || x >= size.x || y >= size.y) return;
        if (std::uint8_t& cell = cells[static_cast<std::size_t>(y) * size.x + x]; cell == 0) {
            cell = open_air;
            front.emplace_back(x, y);
        }
    };
    for (int along = 0; along < std::max(size.x, size.y); ++along) {
        for (const glm::ivec2 at : {glm::ivec2(along, 0), {along, size.y - 1}, {0, along}, {size.x - 1, along}})
            reach(at.x, at.y);
    }
    while (!front.empty()) {
        const glm::ivec2 at = front.back();
        front.pop_back();
        for (const glm::ivec2 step : {glm::ivec2(0, 1), {0, -1}, {1, 0}, {-1, 0}}) reach(at.x + step.x, at.y + step.y);
    }
    std::ranges::transform(cells, cells.begin(), [](std::uint8_t cell) { return cell != open_air; });
}

std::string side_name(const glm::dvec3& outwards) {
    constexpr std::array names{"right", "left", "anterior", "posterior", "inferior", "superior"};
    const int axis = major_axis({.direction = narrowed(outwards)});
    return names.at(2 * axis + (outwards[axis] > 0 ? 1 : 0));
}

CutFace examine(const Volume& volume, const Calibration& calibration, const VoxelBox& crop, int axis, int side) {
    const Grid& grid = volume.grid;
    const int u = u_axis(axis), v = v_axis(axis), outermost = side < 0 ? 0 : grid.size[axis] - 1;
    const glm::dvec3 thickness = tissue_mm / grid.spacing_mm();
    const int depth = std::clamp(static_cast<int>(std::ceil(thickness[axis])), 1, grid.size[axis]);
    CutFace face{axis, side, static_cast<float>(outermost + 0.5 * side), {grid.size[u], grid.size[v]}};
    face.fault =
        "the patient goes on past the scan's " + side_name(static_cast<double>(side) * grid.steps_mm[axis]) + " edge";
    face.is_cut.resize(static_cast<std::size_t>(face.size.x) * face.size.y);
    glm::ivec3 voxel(0);
    auto cell = face.is_cut.begin();
    for (voxel[v] = 0; voxel[v] < face.size.y; ++voxel[v]) {
        for (voxel[u] = 0; voxel[u] < face.size.x; ++voxel[u], ++cell) {
            // The outermost voxel, and the last one that tissue would reach.
            const bool is_tissue = std::ranges::all_of(std::array{0, depth - 1}, [&](int inwards) {
                voxel[axis] = outermost - side * inwards;
                return crop.contains(voxel) && calibration.density(volume.value_at(voxel)) >= tissue_density;
            });
            *cell = is_tissue ? 1 : 0;
        }
    }
    const glm::ivec2 reach = glm::min(glm::dvec2(thickness[u], thickness[v]) / 2.0, 64.0);
    spread(face.is_cut, face.size, reach, 0);
    if (std::ranges::find(face.is_cut, 1) == face.is_cut.end()) return {};
    spread(face.is_cut, face.size, reach, 1);
    fill_holes(face.is_cut, face.size);
    return face;
}

} // namespace

bool CutFace::is_entered_by(const Ray& ray, float end) const {
    if (static_cast<float>(side) * ray.direction[axis] >= 0) return false;
    const float s = (place - ray.anchor[axis]) / ray.direction[axis];
    const auto at = [&](int along) { return ray.anchor[along] + s * ray.direction[along] + 0.5F; };
    const glm::vec2 cell(at(u_axis(axis)), at(v_axis(axis))), cells = size;
    return s > -1 && s < end && cell.x >= 0 && cell.y >= 0 && cell.x < cells.x && cell.y < cells.y && cuts(cell);
}

bool CutFace::is_turned_to(const PointRays& beam) const {
    return static_cast<float>(side) * (beam.parallel ? -beam.heading[axis] : beam.source[axis] - place) > 1e-9F;
}

bool CutFace::is_passed_by(const Ray& ray, float end) const {
    constexpr double cells_a_step = 3;
    const int u = u_axis(axis), v = v_axis(axis);
    // In (u, v, voxels beyond the face).
    const glm::dvec3 start(ray.anchor[u], ray.anchor[v], static_cast<float>(side) * (ray.anchor[axis] - place) - 0.5F);
    const glm::dvec3 direction(ray.direction[u], ray.direction[v], static_cast<float>(side) * ray.direction[axis]);
    const auto [first, last] = VoxelBox{.size = {size, max_voxels_per_axis}}.span_of(start, direction, 0.5, -1, end);
    if (first >= last) return false;
    const int steps = 1 + static_cast<int>((last - first) * glm::length(glm::dvec2(direction)) / cells_a_step);
    for (int step = 0; step <= steps; ++step) {
        const glm::ivec2 cell = start + (first + (last - first) * step / steps) * direction + 0.5;
        if (cuts(glm::clamp(cell, glm::ivec2(0), size - 1))) return true;
    }
    return false;
}

ScanEdge::ScanEdge(const Volume& volume, const Calibration& calibration, const VoxelBox& crop) : faces_(6) {
    tbb::parallel_for(0, 6,
                      [&](int at) { faces_[at] = examine(volume, calibration, crop, at / 2, at % 2 == 0 ? -1 : 1); });
    std::erase_if(faces_, [](const CutFace& face) { return face.is_cut.empty(); });
}

} // namespace raydepth
