#pragma once

#include "core/ray_field.hpp"
#include "core/volume.hpp"

#include <functional>
#include <span>
#include <vector>

namespace raydepth {

/// Voxels from x = `begin` up to `end` in one row.
struct Run {
    int begin;
    int end;
    int y;
    int z;

    bool operator==(const Run&) const = default;
};

/// A set of voxels of one grid.
class Mask {
public:
    Mask() = default;
    /// The runs are in the order of memory, and neither touch nor are empty.
    explicit Mask(std::vector<Run> runs);

    std::span<const Run> runs() const { return runs_; }
    std::span<const Run> row(int y, int z) const;
    bool contains(const glm::ivec3& voxel) const;

    std::size_t voxel_count() const { return voxel_count_; }
    bool empty() const { return runs_.empty(); }
    const VoxelBox& box() const { return box_; }
    /// The mean of its voxels' indices.
    glm::dvec3 centre() const;
    /// Its voxels that have a neighbour outside it.
    std::span<const Float3> surface() const { return surface_; }
    /// Where a ray first enters its voxels, taken as boxes, or where it last leaves them.
    std::optional<Float3> crossing(const Ray& ray, bool last) const;

    template <class Visit>
    void for_each_voxel(Visit visit) const {
        for (const Run& run : runs_) {
            for (int x = run.begin; x < run.end; ++x) visit(glm::ivec3(x, run.y, run.z));
        }
    }

private:
    void find_surface();

    std::vector<Run> runs_;
    VoxelBox box_;
    std::size_t voxel_count_ = 0;
    std::vector<int> first_runs_; ///< For each row of the box, and one past the last.
    std::vector<Float3> surface_;
};

/// Adds the runs of one row of `width` voxels for which `is_inside(x)` holds.
template <class Predicate>
void append_runs(std::vector<Run>& runs, int width, int y, int z, Predicate is_inside) {
    for (int x = 0; x < width; ++x) {
        const int begin = x;
        while (x < width && is_inside(x)) ++x;
        if (x > begin) runs.push_back({begin, x, y, z});
    }
}

/// The voxels of `grid` whose centres lie in a voxel of `marks` that `is_marked` accepts the value of.
Mask mask_from(const Volume& marks, const Grid& grid, const std::function<bool(float)>& is_marked);

} // namespace raydepth
