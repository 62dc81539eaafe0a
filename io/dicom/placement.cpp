#include "io/dicom/placement.hpp"

#include "io/input.hpp"

#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace raydepth::io::dicom {
namespace {

/// Positions are decimal text, and some writers keep one decimal only.
constexpr double rounding_mm = 0.1;

/// A step more than 1.5 times each of its neighbours. A lasting change of step is not one.
bool is_gap(const std::vector<double>& steps, std::size_t at) {
    const double before = at > 0 ? steps[at - 1] : 0, after = at + 1 < steps.size() ? steps[at + 1] : 0;
    return steps.size() > 1 && steps[at] > 1.5 * std::max(before, after) + 1e-6;
}

void check_gaps(const Stack& stack, const std::vector<double>& steps, bool fill_gaps, Placement& placement) {
    for (std::size_t at = 0; at < steps.size(); ++at) {
        if (!is_gap(steps, at)) continue;
        const Slice &before = stack[at], &after = stack[at + 1];
        const glm::dvec3 across = glm::abs(after.position_mm - before.position_mm);
        const int axis = across.z >= std::max(across.x, across.y) ? 2 : static_cast<int>(across.y > across.x);
        const std::string where = fmt::format("between {} = {:g} and {:g} mm", "xyz"[axis], before.position_mm[axis],
                                              after.position_mm[axis]);
        if (!fill_gaps) {
            throw MissingSlices(
                "slices are missing {}, from {} to {}. Find them, or interpolate across the gap with --fill-gaps",
                where, before.name(), after.name());
        }
        placement.notes.push_back(fmt::format("slices are missing {}, and were interpolated", where));
    }
}

} // namespace

Placement place(const Stack& stack, bool fill_gaps) {
    const Slice& first = stack.front();
    Placement placement{.grid = {.size = {first.format.size, stack.size()}, .origin_mm = first.position_mm}};
    Grid& grid = placement.grid;
    grid.steps_mm[0] = first.along_row * first.spacing_mm.x;
    grid.steps_mm[1] = first.down_column * first.spacing_mm.y;
    if (stack.size() == 1) {
        const double thickness_mm = first.thickness_mm.value_or(0);
        if (thickness_mm <= 0)
            throw Error("{} is a lone slice with no Slice Thickness, so its depth is unknown", first.name());
        grid.steps_mm[2] = thickness_mm * glm::normalize(glm::cross(first.along_row, first.down_column));
        grid.validate();
        return placement;
    }

    // With gantry tilt the table's travel is not the slices' normal, and the grid is sheared.
    const glm::dvec3 travel = stack.back().position_mm - first.position_mm;
    const double length_mm = glm::length(travel);
    const auto last = static_cast<double>(stack.size() - 1);
    std::vector<double> along_mm, steps;
    double unevenness_mm = 0;
    for (const Slice& slice : stack) {
        const double share = height_mm(slice, first) / height_mm(stack.back(), first);
        if (const double aside_mm = glm::distance(slice.position_mm, first.position_mm + share * travel);
            aside_mm > 1.5 * rounding_mm) {
            throw Error("{} lies {:.2f} mm aside of the line from the first slice to the last, so the slices form no "
                        "grid; resample the series first",
                        slice.name(), aside_mm);
        }
        if (!along_mm.empty()) steps.push_back(share * length_mm - along_mm.back());
        unevenness_mm =
            std::max(unevenness_mm, length_mm * std::abs(share - static_cast<double>(along_mm.size()) / last));
        along_mm.push_back(share * length_mm);
    }
    check_gaps(stack, steps, fill_gaps, placement);

    double step_mm = length_mm / last;
    if (unevenness_mm > std::min(rounding_mm, 0.15 * step_mm)) {
        const auto [finest, coarsest] = std::ranges::minmax(steps);
        step_mm = finest;
        grid.size.z = static_cast<int>(std::min(length_mm / step_mm + 1e-3, 1e9)) + 1;
        for (const double at_mm : along_mm) placement.slice_indices.push_back(at_mm / step_mm);
        placement.notes.push_back(
            fmt::format("slice spacing varies from {:.4g} to {:.4g} mm, so HU were interpolated onto the finest step",
                        finest, coarsest));
    }
    grid.steps_mm[2] = travel * (step_mm / length_mm);
    grid.validate();
    return placement;
}

Buffer<float> resample(const decltype(Volume::values)& slices, const Placement& placement) {
    const std::vector<double>& indices = placement.slice_indices;
    const std::size_t pixels = placement.grid.slice_voxels();
    Buffer<float> hu(placement.grid.voxel_count());
    tbb::parallel_for(0, placement.grid.size.z, [&](int z) {
        const std::size_t above = std::upper_bound(indices.begin() + 1, indices.end() - 1, z) - indices.begin();
        const auto share =
            static_cast<float>(std::min((z - indices[above - 1]) / (indices[above] - indices[above - 1]), 1.0));
        const auto blend = [&](const auto& source) {
            const auto *low = &source[(above - 1) * pixels], *high = &source[above * pixels];
            for (std::size_t at = 0; at < pixels; ++at) hu[z * pixels + at] = low[at] + share * (high[at] - low[at]);
        };
        std::visit(blend, slices);
    });
    return hu;
}

} // namespace raydepth::io::dicom
