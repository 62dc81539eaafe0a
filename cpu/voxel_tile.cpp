#include "cpu/voxel_tile.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/voxel_tile.cpp"
#include <hwy/foreach_target.h>

#include "cpu/row_resampler.hpp"

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {
namespace {

constexpr int width = voxel_tile_rays.x + 2, height = voxel_tile_rays.y + 2;
using RayRow = std::array<float, width>;

class VoxelTile {
public:
    VoxelTile(const Voxels& voxels, const SliceStack& slices, const PointRays& beam, const VoxelPyramid& pyramid,
              glm::ivec2 tile)
        : voxels_(&voxels), slices_(slices), beam_(beam), pyramid_(&pyramid), rays_(pyramid.rays),
          first_(tile * voxel_tile_rays),
          size_(glm::min(glm::ivec2(rays_.size[0], rays_.size[1]) - first_, {width, height})),
          columns_((size_.x + lanes - 1) / lanes * lanes) {
        const float density_per_unit = voxels.density->full_scale() / top_level / whole_weight;
        for (int row = 0; row < size_.y; ++row) {
            for (int column = 0; column < width; ++column)
                mm_per_unit_[row][column] = density_per_unit * rays_.step_mm(beam_, first_.x + column, first_.y + row);
        }
    }

    void run(const DepthStack& out) {
        const SweepTap* tap = pyramid_->taps.data();
        for (const SweepSlice& slice : pyramid_->slices) {
            const int index = tap->slice;
            bool is_added = false;
            for (const SweepTap* end = tap + rays_.samples; tap < end; ++tap) {
                if (!rays_.touches(beam_, *tap, {first_.x, first_.y}, {first_.x + size_.x - 1, first_.y + size_.y - 1}))
                    continue;
                add(*tap, !is_added);
                is_added = true;
            }
            read(slice, index, is_added ? depths_ : sums_, out);
        }
    }

private:
    using Plane = std::array<RayRow, height>;

    void add(const SweepTap& tap, bool is_first) {
        const float first_u = rays_.place(0, first_.x, tap.t), pitch = rays_.pitch[0] + tap.t * rays_.slope_per_ray[0];
        for (int column = 0; column < columns_; column += lanes) {
            const Floats places =
                hn::MulAdd(hn::Iota(floats, column), hn::Set(floats, greater(pitch, 0)), hn::Set(floats, first_u));
            resamplers_[column / lanes] = {places, slices_.size.x};
        }
        // Two resampled rows of voxels are kept, each in the place of its parity.
        std::array<int, 2> kept{-2, -2};
        for (int row = 0; row < size_.y; ++row) {
            const float v =
                clamped(rays_.place(1, first_.y + row, tap.t) + 1, 0, static_cast<float>(slices_.size.y + 1));
            const int above = static_cast<int>(v);
            for (const int wanted : {above - 1, above}) {
                if (std::exchange(kept[wanted & 1], wanted) != wanted) resample(tap.slice, wanted);
            }
            const float share = v - static_cast<float>(above);
            if (is_first) {
                blend<true>(tap, row, (above & 1) == 1 ? share : 1 - share);
            } else {
                blend<false>(tap, row, (above & 1) == 1 ? share : 1 - share);
            }
        }
    }

    void resample(int slice, int voxel_row) {
        const std::uint16_t* levels = slices_.origin + slice * slices_.slice_stride + voxel_row * slices_.row_stride;
        // Rows are too far apart for the processor to see a pattern, so the next slice's is asked for.

        const std::uint16_t* next = levels + pyramid_->sign * slices_.slice_stride + resamplers_[0].first_voxel();
        for (int voxel = 0; voxel < width; voxel += 32) __builtin_prefetch(next + voxel, 0, 2);
        float* HWY_RESTRICT out = resampled_[voxel_row & 1].data();
        for (int column = 0; column < columns_; column += lanes)
            hn::Store(resamplers_[column / lanes](levels), floats, out + column);
    }

    template <bool IsFirst>
    void blend(const SweepTap& tap, int row, float odd_share) {
        const Floats share = hn::Set(floats, odd_share), before = hn::Set(floats, tap.before),
                     whole = hn::Set(floats, tap.whole);
        const int columns = columns_;
        for (int column = 0; column < columns; column += lanes) {
            const Floats even = hn::Load(floats, &resampled_[0][column]),
                         odd = hn::Load(floats, &resampled_[1][column]);
            const Floats mm = hn::MulAdd(odd - even, share, even) * hn::Load(floats, &mm_per_unit_[row][column]);
            const Floats sum = hn::Load(floats, &sums_[row][column]);
            const Floats depth = IsFirst ? sum : hn::Load(floats, &depths_[row][column]);
            hn::Store(hn::MulAdd(mm, before, depth), floats, &depths_[row][column]);
            hn::Store(hn::MulAdd(mm, whole, sum), floats, &sums_[row][column]);
        }
    }

    /// The ray of the tile that is nearest to a voxel, and the parabola that reads the voxel beside it.
    std::pair<int, Parabola> locate(const SweepSlice& slice, int axis, int voxel) const {
        const float place = slice.place(axis, voxel) - static_cast<float>(first_[axis]);
        const int ray = std::clamp(static_cast<int>(std::rint(place)), 1, size_[axis] - 2);
        return {ray, Parabola(place - static_cast<float>(ray))};
    }

    void read(const SweepSlice& slice, int index, const Plane& depths, const DepthStack& out) {
        const auto voxel_from = [&](glm::ivec2 ray) {
            return glm::ivec2(slice.voxel_from(0, ray.x), slice.voxel_from(1, ray.y));
        };
        const glm::ivec2 low = voxel_from(first_ + 1), high = voxel_from(first_ + size_ - 1);
        if (high.x == low.x || high.y == low.y) return;
        const int count = high.x - low.x;
        for (int at = 0; at < count; ++at) std::tie(nearest_[at], along_u_[at]) = locate(slice, 0, low.x + at);

        const float harmless_mm = harmless_doubt_mm(beam_);
        for (int v = low.y; v < high.y; ++v) {
            const auto [row, along_v] = locate(slice, 1, v);
            float* HWY_RESTRICT depth_mm =
                out.depth_mm + (out.origin + index * out.slice_stride + v * out.row_stride + low.x);
            const bool is_smooth = blend_rows(depths, row, along_v) <= harmless_mm;
            for (int at = 0; at < count; ++at) {
                const float* three = &line_[nearest_[at] - 1];
                depth_mm[at] = greater(along_u_[at].value(three[0], three[1], three[2]), 0);
            }
            for (int at = 0; !is_smooth && at < count; ++at) {
                const int ray = nearest_[at];
                if (greater(doubts_[ray], along_u_[at].doubt(line_[ray - 1], line_[ray], line_[ray + 1])) > harmless_mm)
                    recast(low.x + at, v, index, depth_mm[at]);
            }
        }
    }

    /// Reads along v into `line_`, and returns the most doubt that a voxel on that line could have.
    float blend_rows(const Plane& depths, int row, Parabola along_v) {
        const float *below = depths[row - 1].data(), *middle = depths[row].data(), *above = depths[row + 1].data();
        const int columns = columns_, last = size_.x - 1;
        float most = 0;
#pragma omp simd reduction(max : most)
        for (int ray = 0; ray < columns; ++ray) {
            line_[ray] = along_v.value(below[ray], middle[ray], above[ray]);
            doubts_[ray] = along_v.doubt(below[ray], middle[ray], above[ray]);
            most = greater(most, doubts_[ray]);
        }
        const Parabola half_way(0.51F);
#pragma omp simd reduction(max : most)
        for (int ray = 1; ray < last; ++ray)
            most = greater(most, half_way.doubt(middle[ray - 1], middle[ray], middle[ray + 1]));
        return most;
    }

    void recast(int u, int v, int slice, float& depth_mm) const {
        const float level = slices_.origin[slice * slices_.slice_stride + v * slices_.row_stride + u];
        if (level * voxels_->density->full_scale() < least_recast_density(beam_) * top_level) return;
        const glm::vec3 voxel(u, v, slice);
        depth_mm = cast_to(*voxels_, beam_, rays_.unturned(voxel.x, voxel.y, voxel.z));
    }

    HWY_ALIGN Plane sums_{};
    HWY_ALIGN Plane depths_{};
    HWY_ALIGN Plane mm_per_unit_;
    HWY_ALIGN std::array<RayRow, 2> resampled_;
    HWY_ALIGN RayRow line_;
    HWY_ALIGN RayRow doubts_;
    std::array<RowResampler, width / lanes> resamplers_;
    std::array<int, width> nearest_;
    std::array<Parabola, width> along_u_;

    const Voxels* voxels_;
    SliceStack slices_;
    PointRays beam_;
    const VoxelPyramid* pyramid_;
    SweepRays rays_;
    glm::ivec2 first_; ///< In rays, as is the size. Both count the border.
    glm::ivec2 size_;
    int columns_; ///< The width in whole vectors.
};

[[gnu::flatten]] void sweep_one(const Voxels& voxels, const SliceStack& slices, const PointRays& beam,
                                const VoxelPyramid& pyramid, glm::ivec2 tile, const DepthStack& out) {
    VoxelTile(voxels, slices, beam, pyramid, tile).run(out);
}

} // namespace
} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raydepth::cpu {

HWY_EXPORT(sweep_one);

void sweep_voxel_tile(const Voxels& voxels, const SliceStack& slices, const PointRays& beam,
                      const VoxelPyramid& pyramid, glm::ivec2 tile, const DepthStack& out) {
    HWY_DYNAMIC_DISPATCH(sweep_one)(voxels, slices, beam, pyramid, tile, out);
}

} // namespace raydepth::cpu
#endif
