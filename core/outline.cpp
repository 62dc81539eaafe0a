#include "core/outline.hpp"

#include "core/slice_ray.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace raydepth {
namespace {

/// Takes a volume's index space to a shot's picture.
class Projection {
public:
    Projection(const Grid& grid, const Shot& shot)
        : centre_(shot.pixel_at({0, 0}) + 0.5), per_sad_(shot.parallel ? 0 : 1 / shot.sad_mm) {
        const Orientation view = shot.orientation();
        const glm::dmat2x3 pixel = glm::dmat2x3(view.right, view.up) * shot.pixel_steps_mm();
        const glm::dmat3 to_view = glm::inverse(glm::dmat3(pixel[0], pixel[1], -view.towards_source()));
        steps_ = to_view * grid.steps_mm;
        origin_ = to_view * (grid.origin_mm - shot.isocenter_mm);
    }

    /// The place in the picture, the magnification there, and the mm beyond the isocenter plane.
    glm::vec4 operator()(const glm::vec3& index) const {
        constexpr float most_magnification = 50;
        const glm::vec3 at = origin_ + steps_ * index;
        const float magnification = 1 / std::max(1 + at.z * per_sad_, 1 / most_magnification);
        return {centre_ + magnification * glm::vec2(at), magnification, at.z};
    }
    /// Half of a voxel's width and height in the picture, at the isocenter.
    glm::vec2 half_voxel() const { return (glm::abs(steps_[0]) + glm::abs(steps_[1]) + glm::abs(steps_[2])) / 2.0F; }

private:
    glm::mat3 steps_;
    glm::vec3 origin_;
    glm::vec2 centre_;
    float per_sad_;
};

/// Square cells over part of a picture, each inside or outside.
class Stencil {
public:
    /// Two empty cells lie around what is asked for, so that every line closes.
    Stencil(glm::vec2 low, glm::vec2 high, float cell)
        : cell_(cell), corner_((glm::floor(low / cell) - 2.0F) * cell),
          size_(glm::ivec2(glm::max(high - low, 0.0F) / cell) + 6),
          cells_(static_cast<std::size_t>(size_.x) * size_.y) {}

    void fill(glm::vec2 low, glm::vec2 high) {
        const auto first_from = [&](glm::vec2 place) {
            return glm::ivec2(glm::clamp((place - corner_) / cell_ + 0.5F, glm::vec2(2), glm::vec2(size_ - 2)));
        };
        const glm::ivec2 begin = first_from(low), end = first_from(high);
        for (int y = begin.y; y < end.y; ++y) std::fill_n(&cells_[y * size_.x + begin.x], end.x - begin.x, 1);
    }

    template <class Predicate>
    void fill_where(Predicate is_inside) {
        for (int y = 2; y < size_.y - 2; ++y) {
            for (int x = 2; x < size_.x - 2; ++x) cells_[y * size_.x + x] = is_inside(centre({x, y}));
        }
    }

    /// Marching squares, on cells that are smoothed a little so that the line has no stairs.
    std::vector<Stroke> trace() const {
        std::vector<std::uint8_t> levels = cells_;
        for (const std::size_t stride : {1, size_.x}) {
            const std::vector<std::uint8_t> before = levels;
            for (std::size_t at = stride; at + stride < levels.size(); ++at)
                levels[at] = before[at - stride] + 4 * before[at] + before[at + stride];
        }
        std::vector<Stroke> strokes;
        for (int y = 0; y + 1 < size_.y; ++y) {
            for (int x = 0; x + 1 < size_.x; ++x) {
                const std::uint8_t* at = &levels[y * size_.x + x];
                if (at[0] != at[1] || at[0] != at[size_.x] || at[0] != at[size_.x + 1])
                    trace_square({x, y}, at, strokes);
            }
        }
        return strokes;
    }

private:
    glm::vec2 centre(glm::ivec2 cell) const { return corner_ + (glm::vec2(cell) + 0.5F) * cell_; }

    void trace_square(glm::ivec2 cell, const std::uint8_t* levels, std::vector<Stroke>& strokes) const {
        constexpr float level = 15.5F; // Of 36. A lone cell reaches 16.
        constexpr std::array<glm::ivec2, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
        std::optional<glm::vec2> open_end;
        for (std::size_t side = 0; side < 4; ++side) {
            const glm::ivec2 from = corners[side], to = corners[side + 1];
            const float before = levels[from.y * size_.x + from.x], after = levels[to.y * size_.x + to.x];
            if ((before > level) == (after > level)) continue;
            const glm::vec2 crossing =
                glm::mix(centre(cell + from), centre(cell + to), (level - before) / (after - before));
            if (open_end) strokes.push_back({*open_end, crossing});
            open_end = open_end ? std::nullopt : std::optional(crossing);
        }
    }

    float cell_;
    glm::vec2 corner_;
    glm::ivec2 size_;
    std::vector<std::uint8_t> cells_;
};

/// A stencil over the part of a picture that `place` takes a box into, and a margin that hides the line's closing.
template <class Place>
Stencil stencil_over(const VoxelBox& box, glm::ivec2 picture, float voxel_pixels, Place place) {
    glm::vec2 low(HUGE_VALF), high(-HUGE_VALF);
    for (const glm::vec3 corner : box.corners()) {
        const glm::vec2 at = place(corner);
        low = glm::min(low, at);
        high = glm::max(high, at);
    }
    const auto longer_side = static_cast<float>(glm::compMax(picture));
    const float cell =
        std::clamp(voxel_pixels / 2, std::max(1.0F, longer_side / 2000), std::max(1.0F, longer_side / 50));
    const glm::vec2 first(-3 * cell), last = glm::vec2(picture) + 3 * cell;
    return {glm::clamp(low, first, last), glm::clamp(high, first, last), cell};
}

} // namespace

std::vector<Stroke> silhouette(const Mask& mask, const Grid& grid, const Shot& shot) {
    const Projection project(grid, shot);
    const glm::vec2 half = project.half_voxel();
    Stencil stencil = stencil_over(mask.box(), shot.size, 2 * glm::compMin(half), project);
    for (const Float3& voxel : mask.surface()) {
        const glm::vec4 at = project(widened(voxel));
        const glm::vec2 reach = glm::max(at.z * half, 0.51F);
        if (at.w > -shot.sad_mm) stencil.fill(glm::vec2(at) - reach, glm::vec2(at) + reach);
    }
    return stencil.trace();
}

std::vector<Stroke> section(const Mask& mask, const Grid& grid, const Grid& plane) {
    const auto on_plane = [&](const glm::vec3& index) {
        return glm::vec2(plane.index_from_patient(grid.patient_from_index(index))) + 0.5F;
    };
    Stencil stencil = stencil_over(
        mask.box(), plane.size, static_cast<float>(glm::compMin(grid.spacing_mm()) / plane.spacing_mm().x), on_plane);
    const glm::dmat3 steps = glm::inverse(grid.steps_mm) * plane.steps_mm;
    const glm::dvec3 origin = grid.index_from_patient(plane.patient_from_index({-0.5, -0.5, 0})) + 0.5;
    stencil.fill_where(
        [&](glm::vec2 place) { return mask.contains(glm::floor(origin + steps * glm::dvec3(place, 0))); });
    return stencil.trace();
}

std::vector<Stroke> edges(const VoxelBox& box, const Grid& grid, const Shot& shot) {
    const Projection project(grid, shot);
    const std::array corners = box.corners();
    std::vector<Stroke> strokes;
    for (unsigned from = 0; from < corners.size(); ++from) {
        for (const unsigned along : {1U, 2U, 4U}) {
            const glm::vec4 first = project(corners.at(from)), last = project(corners.at(from | along));
            if ((from & along) == 0 && std::min(first.w, last.w) > -0.9 * shot.sad_mm) strokes.push_back({first, last});
        }
    }
    return strokes;
}

std::vector<Stroke> hatching(const CutFace& face, const Grid& grid, const Shot& shot) {
    constexpr double spacing_mm = 8;
    const Projection project(grid, shot);
    const int step = std::max(static_cast<int>(spacing_mm / grid.spacing_mm()[u_axis(face.axis)]), 2);
    const auto at = [&](glm::vec2 cell) {
        glm::vec3 index(face.place);
        index[u_axis(face.axis)] = cell.x;
        index[v_axis(face.axis)] = cell.y;
        return project(index);
    };
    const auto is_marked = [&](glm::ivec2 cell) {
        if (cell.x < 0 || cell.x >= face.size.x || cell.y >= face.size.y || !face.cuts(cell)) return false;
        const float beyond_mm = at(cell).w;
        return beyond_mm > -shot.sad_mm && beyond_mm < shot.stop_mm.value_or(HUGE_VAL);
    };
    std::vector<Stroke> strokes;
    for (int start = -face.size.y; start < face.size.x; start += step) {
        for (int row = 0; row < face.size.y; ++row) {
            const int first = row;
            while (is_marked({start + row, row})) ++row;
            if (row > first)
                strokes.push_back({at(glm::vec2(start + first, first) - 0.5F), at(glm::vec2(start + row, row) - 0.5F)});
        }
    }
    return strokes;
}

} // namespace raydepth
