#include "cpu/warp.hpp"

#include "core/block.hpp"
#include "core/cubic.hpp"
#include "core/slice_ray.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/warp.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The sweep takes one sample a slice, where the exact integral takes the slice's mean over the two steps around it.
// That mean is a blur along the ray's slopes, of variance 1/6, and blurring each slice is nearly blurring their sum.
void refine(const LatticeValues& raw, int row, SweptLattice& swept) {
    const Lattice& lattice = swept.lattice;
    const glm::dvec2 pitch = lattice.pitch * lattice.mean_scale;
    const glm::ivec2 reach(half_voxel_in_rays(pitch.x), half_voxel_in_rays(pitch.y)), border = glm::max(reach, 2);
    if (row < border.y || row >= lattice.size.y - border.y) return;

    const glm::dvec2 per_reach = 1.0 / (pitch * glm::dvec2(reach));
    const glm::vec2 slopes = lattice.slopes({0, row}) * per_reach;
    const auto slope_per_column = static_cast<float>(lattice.convergence * lattice.pitch.x * per_reach.x);
    const std::ptrdiff_t down = raw.stride(), far_right = reach.x, far_down = reach.y * down;
    const float* in = raw.row(row);
    float *sums = swept.sums.row(row), *doubts = swept.doubts.row(row);
    const int first = border.x, end = lattice.size.x - border.x;
    // Several samples a slice have that blur already. Either way, it is what they may have got wrong.
    const float blur_owed = lattice.samples == 1 ? 1 : 0, doubt_of_blur = 0.6F / static_cast<float>(lattice.samples);
#pragma omp simd
    for (int column = first; column < end; ++column) {
        const float* at = in + column;
        const auto pair = [at](std::ptrdiff_t step) { return at[-step] + at[step] - 2 * *at; };
        const float u = slopes.x + slope_per_column * static_cast<float>(column), v = slopes.y;
        const float twist = pair(far_down + far_right) - pair(far_down - far_right);
        const float blur = (u * u * pair(far_right) + v * v * pair(far_down) + u * v * twist / 2) / 12;
        sums[column] = *at + blur_owed * blur;
        // A cubic follows whatever has no fourth difference, and misses a kink by about this share of it.
        const float fourth = greater(std::abs(pair(2) - 4 * pair(1)), std::abs(pair(2 * down) - 4 * pair(down)));
        doubts[column] = greater(0.3F * fourth, doubt_of_blur * std::abs(blur));
    }
}

/// Where the rays of some pixels of a row fall in a lattice.
struct Places {
    static constexpr int count = 64;

    std::array<float, count> x;
    std::array<float, count> y;
    std::array<float, count> step_mm; ///< 0 for a ray of another pyramid, and below 0 for one that misses the lattice.
};

template <int Major>
void locate_along(const Lattice& lattice, const RayField& rays, int first_column, int row, Places& places) {
    constexpr int u = u_axis(Major), v = v_axis(Major);
    const glm::vec2 corner = lattice.corner, per_pitch = 1.0 / lattice.pitch, last = lattice.size - 4;
    const auto far = static_cast<float>(lattice.far), sign = static_cast<float>(lattice.sign);
    const RayField field = rays;
    for (int at = 0; at < Places::count; ++at) {
        const Ray ray = field.ray_through(first_column + at, row);
        const float per_advance = 1 / ray.direction[Major], s = (far - ray.anchor[Major]) * per_advance;
        const float x = (ray.anchor[u] + s * ray.direction[u] - corner.x) * per_pitch.x;
        const float y = (ray.anchor[v] + s * ray.direction[v] - corner.y) * per_pitch.y;
        const float step_mm = ray.length_mm * per_advance * sign;
        const float inside = lesser(lesser(x, y) - 3, lesser(last.x - x, last.y - y));
        const float own_step_mm = major_axis(ray) == Major ? greater(step_mm, 0) : 0;
        places.x[at] = x;
        places.y[at] = y;
        places.step_mm[at] = inside > 0 ? own_step_mm : -own_step_mm;
    }
}

/// Calls `hit(column, x, y, step_mm)` or `miss(column)` for each pixel of the row that is in the lattice's pyramid.
template <class Hit, class Miss>
void for_each_own_pixel(const Lattice& lattice, const RayField& rays, int row, Hit hit, Miss miss) {
    Places places;
    for (int first = 0; first < rays.width; first += Places::count) {
        if (lattice.major == 0) locate_along<0>(lattice, rays, first, row, places);
        if (lattice.major == 1) locate_along<1>(lattice, rays, first, row, places);
        if (lattice.major == 2) locate_along<2>(lattice, rays, first, row, places);
        for (int at = 0; at < std::min(Places::count, rays.width - first); ++at) {
            if (places.step_mm[at] > 0) hit(first + at, places.x[at], places.y[at], places.step_mm[at]);
            if (places.step_mm[at] < 0) miss(first + at);
        }
    }
}

[[gnu::flatten]] void warp(const SweptLattice& swept, const RayField& rays, float density_per_level, float tolerance_mm,
                           int row, float* depth_mm) {
    constexpr hn::Full128<float> four;
    // The cubic's weights are a polynomial in the share, for all four taps at once.
    const auto term = [&](int power) { return hn::LoadU(four, cubic_terms[power].data()); };
    const auto weights = [&](float share) {
        const auto x = hn::Set(four, share);
        return hn::MulAdd(hn::MulAdd(hn::MulAdd(term(3), x, term(2)), x, term(1)), x, term(0));
    };
    const std::ptrdiff_t down = swept.sums.stride();
    const float *sums = swept.sums.row(0), *doubts = swept.doubts.row(0);
    const auto interpolate = [&](int column, float x, float y, float step_mm) {
        const int left = static_cast<int>(x), top = static_cast<int>(y);
        const std::ptrdiff_t at = top * down + left;
        const auto line = [&](int index) { return hn::LoadU(four, sums + at + (index - 1) * down - 1); };
        const auto along = weights(y - static_cast<float>(top));
        const auto upper = hn::MulAdd(line(0), hn::Broadcast<0>(along), line(1) * hn::Broadcast<1>(along));
        const auto lower = hn::MulAdd(line(2), hn::Broadcast<2>(along), line(3) * hn::Broadcast<3>(along));
        const float sum = hn::ReduceSum(four, (upper + lower) * weights(x - static_cast<float>(left)));
        const float doubt =
            greater(greater(doubts[at], doubts[at + 1]), greater(doubts[at + down], doubts[at + down + 1]));
        const float mm_per_level = step_mm * density_per_level;
        depth_mm[column] = doubt * mm_per_level <= tolerance_mm ? std::max(sum * mm_per_level, 0.0F) : NAN;
    };
    for_each_own_pixel(swept.lattice, rays, row, interpolate, [&](int column) { depth_mm[column] = 0; });
}

void number(const Lattice& lattice, const RayField& rays, glm::ivec2 tile_cells, int first_number, int row,
            int* tile_of_pixel) {
    const glm::ivec2 tile_rays = tile_cells * cell_rays, grid = grid_covering(lattice.size, tile_rays);
    const auto name_tile = [&](int column, float x, float y, float /*step_mm*/) {
        const glm::ivec2 tile = glm::ivec2(x, y) / tile_rays;
        tile_of_pixel[column] = first_number + tile.y * grid.x + tile.x;
    };
    for_each_own_pixel(lattice, rays, row, name_tile, [&](int column) { tile_of_pixel[column] = -1; });
}

} // namespace
} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raydepth::cpu {

HWY_EXPORT(refine);
HWY_EXPORT(warp);
HWY_EXPORT(number);

void refine_row(const LatticeValues& raw, int row, SweptLattice& swept) {
    HWY_DYNAMIC_DISPATCH(refine)(raw, row, swept);
}

void warp_row(const SweptLattice& swept, const RayField& rays, float density_per_level, float tolerance_mm, int row,
              float* depth_mm) {
    HWY_DYNAMIC_DISPATCH(warp)(swept, rays, density_per_level, tolerance_mm, row, depth_mm);
}

void number_tiles(const Lattice& lattice, const RayField& rays, glm::ivec2 tile_cells, int first_number, int row,
                  int* tile_of_pixel) {
    HWY_DYNAMIC_DISPATCH(number)(lattice, rays, tile_cells, first_number, row, tile_of_pixel);
}

} // namespace raydepth::cpu
#endif
