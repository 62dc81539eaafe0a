#include "core/mask.hpp"

#include "core/point_rays.hpp"

#include <glm/common.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace raydepth {

Mask::Mask(std::vector<Run> runs) : runs_(std::move(runs)) {
    if (runs_.empty()) return;
    glm::ivec3 low(max_voxels_per_axis), high(0);
    for (const Run& run : runs_) {
        low = glm::min(low, {run.begin, run.y, run.z});
        high = glm::max(high, {run.end, run.y + 1, run.z + 1});
        voxel_count_ += run.end - run.begin;
    }
    box_ = {low, high - low};
    first_runs_.resize(static_cast<std::size_t>(box_.size.y) * box_.size.z + 1);
    for (const Run& run : runs_) ++first_runs_[(run.z - low.z) * box_.size.y + run.y - low.y + 1];
    std::partial_sum(first_runs_.begin(), first_runs_.end(), first_runs_.begin());
    find_surface();
}

std::span<const Run> Mask::row(int y, int z) const {
    if (!box_.contains({box_.low.x, y, z})) return {};
    const int index = (z - box_.low.z) * box_.size.y + y - box_.low.y;
    return runs().subspan(first_runs_[index], first_runs_[index + 1] - first_runs_[index]);
}

bool Mask::contains(const glm::ivec3& voxel) const {
    return std::ranges::any_of(row(voxel.y, voxel.z),
                               [&](const Run& run) { return voxel.x >= run.begin && voxel.x < run.end; });
}

glm::dvec3 Mask::centre() const {
    glm::dvec3 sum(0);
    for (const Run& run : runs_)
        sum += glm::dvec3((run.begin + run.end - 1) / 2.0, run.y, run.z) * static_cast<double>(run.end - run.begin);
    return sum / static_cast<double>(voxel_count_);
}

std::optional<Float3> Mask::crossing(const Ray& ray, bool last) const {
    const double sign = last ? -1 : 1;
    const glm::dvec3 start = widened(ray.anchor), direction = sign * widened(ray.direction);
    auto [s, end] = box_.span_of(start, direction, 0.5, last ? -HUGE_VAL : -1, last ? 1 : HUGE_VAL);
    if (s >= end) return std::nullopt;
    // From voxel to voxel, through whichever face comes next.
    glm::ivec3 voxel =
        glm::clamp(glm::ivec3(glm::floor(start + s * direction + 0.5)), box_.low, box_.low + box_.size - 1);
    const glm::dvec3 onward = 2.0 * glm::step(0.0, direction) - 1.0,
                     per_voxel = 1.0 / glm::max(glm::abs(direction), 1e-100);
    glm::dvec3 next = ((glm::dvec3(voxel) - start) * onward + 0.5) * per_voxel;
    while (s < end) {
        const int sooner = next.x <= next.y ? 0 : 1, axis = next[sooner] <= next.z ? sooner : 2;
        if (next[axis] > s && contains(voxel)) return narrowed(start + s * direction);
        s = next[axis];
        next[axis] += per_voxel[axis];
        voxel[axis] += static_cast<int>(onward[axis]);
    }
    return std::nullopt;
}

void Mask::find_surface() {
    std::vector<std::uint8_t> neighbours;
    for (const Run& run : runs_) {
        neighbours.assign(run.end - run.begin, 0);
        for (const glm::ivec2 side : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
            for (const Run& other : row(run.y + side.x, run.z + side.y)) {
                const int end = std::min(other.end, run.end - 1);
                for (int x = std::max(other.begin, run.begin + 1); x < end; ++x) ++neighbours[x - run.begin];
            }
        }
        for (int x = run.begin; x < run.end; ++x) {
            if (neighbours[x - run.begin] < 4) surface_.push_back(narrowed({x, run.y, run.z}));
        }
    }
}

Mask mask_from(const Volume& marks, const Grid& grid, const std::function<bool(float)>& is_marked) {
    const PointGrid points = point_grid(grid, marks.grid);
    const glm::vec3 size = marks.grid.size;
    std::vector<std::vector<Run>> slices(grid.size.z);
    const auto scan = [&](const auto& values) {
        tbb::parallel_for(0, grid.size.z, [&](int z) {
            for (int y = 0; y < grid.size.y; ++y) {
                append_runs(slices[z], grid.size.x, y, z, [&](int x) {
                    const glm::vec3 at = glm::vec3(widened(points.at(x, y, z))) + 0.5F;
                    if (at != glm::clamp(at, glm::vec3(0), size - 0.001F)) return false;
                    const float value = values[marks.grid.offset_of(at)];
                    return value > 0 && is_marked(value);
                });
            }
        });
    };
    std::visit(scan, marks.values);
    const auto runs = slices | std::views::join;
    return Mask({runs.begin(), runs.end()});
}

} // namespace raydepth
