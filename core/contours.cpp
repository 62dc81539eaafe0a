#include "core/contours.hpp"

#include "core/slice_ray.hpp"

#include <glm/common.hpp>
#include <glm/gtx/component_wise.hpp>
#include <glm/matrix.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace raydepth {
namespace {

/// In slices: contours nearer than the first are in one plane, and a plane may lean by the second.
constexpr double same_plane = 0.1, most_lean = 0.5;

/// A contour in index space.
struct Polygon {
    Contour points;
    glm::dvec3 low{HUGE_VAL};
    glm::dvec3 high{-HUGE_VAL};

    double level(int axis) const { return (low[axis] + high[axis]) / 2; }
};

std::vector<Polygon> in_index_space(const std::vector<Contour>& contours, const Grid& grid) {
    const glm::dmat3 index_from_patient = glm::inverse(grid.steps_mm);
    std::vector<Polygon> polygons;
    for (const Contour& contour : contours) {
        Polygon& polygon = polygons.emplace_back();
        for (const glm::dvec3& point : contour) {
            const glm::dvec3 index = polygon.points.emplace_back(index_from_patient * (point - grid.origin_mm));
            polygon.low = glm::min(polygon.low, index);
            polygon.high = glm::max(polygon.high, index);
        }
    }
    return polygons;
}

/// The axis that all the polygons lie across, or -1.
int flat_axis(const std::vector<Polygon>& polygons) {
    for (const int axis : {2, 1, 0}) {
        const auto is_flat = [&](const Polygon& polygon) {
            return polygon.high[axis] - polygon.low[axis] <= most_lean;
        };
        if (std::ranges::all_of(polygons, is_flat)) return axis;
    }
    return -1;
}

/// The planes across one axis that a set is drawn on.
class Planes {
public:
    Planes() = default;
    Planes(std::vector<double> levels, double spacing_mm) : widest_step_(10 / spacing_mm) {
        std::ranges::sort(levels);
        for (const double level : levels) {
            if (levels_.empty() || level - levels_.back() > same_plane) levels_.push_back(level);
        }
    }

    int index_of(double level) const {
        return static_cast<int>(std::ranges::upper_bound(levels_, level) - levels_.begin()) - 1;
    }

    /// The slices that take a plane's contours lie from the first figure up to the second.
    glm::dvec2 slab(int plane) const {
        return {levels_[plane] - step(plane - 1) / 2, levels_[plane] + step(plane) / 2};
    }

private:
    /// From a plane to the next; 0 past either end.
    double gap(int plane) const {
        return plane < 0 || plane + 1 >= std::ssize(levels_) ? 0 : levels_[plane + 1] - levels_[plane];
    }
    /// A gap wider than those beside it is a break, and the planes there reach no further than they usually do.
    double step(int plane) const {
        const auto as_step = [&](int beside) { return gap(beside) <= widest_step_ ? gap(beside) : 0; };
        const double usual = std::max(as_step(plane - 1), as_step(plane + 1));
        if (gap(plane) > 0 && gap(plane) < 1.25 * std::max(usual, 1.0)) return gap(plane);
        return usual > 0 ? usual : 1;
    }

    std::vector<double> levels_;
    double widest_step_ = 0;
};

/// The first voxel whose centre is at `place` or beyond.
int voxel_from(double place, int count) {
    return static_cast<int>(std::ceil(std::clamp(place, 0.0, static_cast<double>(count))));
}

/// For each row, where the polygons' edges cross it, in order.
std::map<int, std::vector<double>> crossings_of(const std::vector<const Polygon*>& polygons, int axis, int rows) {
    const int u = u_axis(axis), v = v_axis(axis);
    std::map<int, std::vector<double>> crossings;
    for (const Polygon* polygon : polygons) {
        glm::dvec3 from = polygon->points.back();
        for (const glm::dvec3& to : polygon->points) {
            const int end = voxel_from(std::max(from[v], to[v]), rows);
            for (int row = voxel_from(std::min(from[v], to[v]), rows); row < end; ++row)
                crossings[row].push_back(glm::mix(from[u], to[u], (row - from[v]) / (to[v] - from[v])));
            from = to;
        }
    }
    for (auto& [row, places] : crossings) std::ranges::sort(places);
    return crossings;
}

void add_runs(std::vector<Run>& runs, int axis, int slice, int row, int begin, int end) {
    if (axis == 0) {
        for (int y = begin; y < end; ++y) runs.push_back({slice, slice + 1, y, row});
    } else if (end > begin) {
        runs.push_back({begin, end, axis == 2 ? row : slice, axis == 2 ? slice : row});
    }
}

Mask merged(std::vector<Run> runs) {
    std::ranges::sort(runs, {}, [](const Run& run) { return std::tuple(run.z, run.y, run.begin); });
    std::vector<Run> joined;
    for (const Run& run : runs) {
        if (!joined.empty() && joined.back().z == run.z && joined.back().y == run.y && joined.back().end >= run.begin) {
            joined.back().end = std::max(joined.back().end, run.end);
        } else {
            joined.push_back(run);
        }
    }
    return Mask(std::move(joined));
}

Mask fill(const std::vector<Polygon>& polygons, int axis, const Planes& planes, const Grid& grid) {
    std::vector<Run> runs;
    std::map<int, std::vector<const Polygon*>> by_plane;
    for (const Polygon& polygon : polygons) {
        if (polygon.points.size() > 1) {
            by_plane[planes.index_of(polygon.level(axis))].push_back(&polygon);
        } else if (const auto voxel = grid.voxel_at(grid.patient_from_index(polygon.low))) {
            runs.push_back({voxel->x, voxel->x + 1, voxel->y, voxel->z});
        }
    }
    const int width = grid.size[u_axis(axis)], slices = grid.size[axis];
    for (const auto& [plane, own] : by_plane) {
        const glm::dvec2 slab = planes.slab(plane) - 1e-3; // So that rounding does not decide a tie.
        for (const auto& [row, places] : crossings_of(own, axis, grid.size[v_axis(axis)])) {
            for (int slice = voxel_from(slab.x, slices); slice < voxel_from(slab.y, slices); ++slice) {
                for (std::size_t at = 0; at + 1 < places.size(); at += 2)
                    add_runs(runs, axis, slice, row, voxel_from(places[at], width), voxel_from(places[at + 1], width));
            }
        }
    }
    return merged(std::move(runs));
}

} // namespace

std::vector<Structure> fill_contours(std::span<const DrawnStructure> drawn, const Grid& grid) {
    std::vector<std::vector<Polygon>> polygons;
    std::array<std::vector<double>, 3> levels;
    for (const DrawnStructure& each : drawn) {
        const int axis = flat_axis(polygons.emplace_back(in_index_space(each.contours, grid)));
        for (const Polygon& polygon : polygons.back()) {
            if (axis >= 0 && polygon.points.size() > 1) levels.at(axis).push_back(polygon.level(axis));
        }
    }
    std::array<Planes, 3> planes;
    for (int axis = 0; axis < 3; ++axis) planes.at(axis) = Planes(levels.at(axis), grid.spacing_mm()[axis]);

    std::vector<Structure> structures(drawn.size());
    tbb::parallel_for(std::size_t{0}, drawn.size(), [&](std::size_t at) {
        Structure& structure = structures[at] = drawn[at].structure;
        if (!structure.problem.empty()) return;
        const int axis = flat_axis(polygons[at]);
        if (axis < 0) {
            structure.problem = "its contours do not lie in the CT's slices; give it as a NIfTI or NRRD mask";
            return;
        }
        structure.mask = std::make_shared<Mask>(fill(polygons[at], axis, planes.at(axis), grid));
        structure.is_cut = std::ranges::any_of(polygons[at], [&](const Polygon& polygon) {
            return glm::compMin(polygon.low) < -0.9 || glm::compMax(polygon.high - glm::dvec3(grid.size)) > -0.1;
        });
        if (structure.mask->empty())
            structure.problem =
                polygons[at].empty() ? "it has no closed contours" : "it holds the centre of no voxel of the CT";
    });
    return structures;
}

} // namespace raydepth
