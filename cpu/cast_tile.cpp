#include "cpu/cast_tile.hpp"

#include "core/march.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cast_tile.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, group_slices>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
constexpr FloatTag floats;
constexpr IntTag ints;

/// A stack of core/march.hpp. Its lanes are the slices of one ray, so no ray depends on its neighbours.
template <int Major>
class Stack {
public:
    using Sums = std::array<float, hn::MaxLanes(floats)>;
    static constexpr float filter_quantum = 0;
    AirMap air;
    float density_per_unit;

    Stack(const DensityGrid& density, const AirMap& air_map)
        : air(air_map), density_per_unit(density.full_scale() / top_level), corner_(density.row(-1, -1) - 1),
          strides_(density.strides()), last_(density.size() + 1) {}

    /// For slices with u fastest in memory, as those across y are.
    Stack(const SliceStack& slices, const DensityGrid& density, const AirMap& air_map)
        requires(Major == 1)
        : air(air_map), density_per_unit(density.full_scale() / top_level),
          corner_(slices.origin - 1 - slices.row_stride - slices.slice_stride),
          strides_{1, slices.slice_stride, slices.row_stride},
          last_(slices.size.x + 1, slices.size.z + 1, slices.size.y + 1) {}

    void blend(int group, const Taps& taps, Sums& sums) const {
        Floats sum = hn::LoadU(floats, sums.data());
        for (int lane = 0; lane < group_slices; lane += static_cast<int>(hn::Lanes(floats))) {
            const Floats half = hn::Set(floats, 0.5F);
            const Floats x = within<u_axis(Major)>(hn::LoadU(floats, &taps.u[lane]) + half);
            const Floats y = within<v_axis(Major)>(hn::LoadU(floats, &taps.v[lane]) + half);
            const Ints column = hn::ConvertInRangeTo(ints, x), row = hn::ConvertInRangeTo(ints, y);
            const Floats across = x - hn::ConvertTo(floats, column), down = y - hn::ConvertTo(floats, row);
            const Quad quad = gather(group * group_slices + lane, column, row);
            const Floats first = mix(quad.corner, quad.next_u, across),
                         second = mix(quad.next_v, quad.next_both, across);
            sum = hn::MulAdd(mix(first, second, down), hn::LoadU(floats, &taps.weight[lane]), sum);
        }
        hn::StoreU(sum, floats, sums.data());
    }

    void weigh(int group, const Quads& quads, Sums& sums) const {
        Floats sum = hn::LoadU(floats, sums.data());
        for (int lane = 0; lane < group_slices; lane += static_cast<int>(hn::Lanes(floats))) {
            const Floats x = hn::LoadU(floats, &quads.u[lane]), y = hn::LoadU(floats, &quads.v[lane]);
            const Quad quad = gather(group * group_slices + lane, hn::ConvertInRangeTo(ints, within<u_axis(Major)>(x)),
                                     hn::ConvertInRangeTo(ints, within<v_axis(Major)>(y)));
            const Floats weighed = quad.corner * hn::LoadU(floats, &quads.weights[0][lane]) +
                                   quad.next_u * hn::LoadU(floats, &quads.weights[1][lane]) +
                                   (quad.next_v * hn::LoadU(floats, &quads.weights[2][lane]) +
                                    quad.next_both * hn::LoadU(floats, &quads.weights[3][lane]));
            // A quad before the volume was moved onto its edge, where only half of it is zeros.
            sum = sum + hn::IfThenElseZero(hn::Min(x, y) >= hn::Zero(floats), weighed);
        }
        hn::StoreU(sum, floats, sums.data());
    }

private:
    struct Quad {
        Floats corner, next_u, next_v, next_both;
    };

    static Floats mix(Floats from, Floats to, Floats share) { return hn::MulAdd(to - from, share, from); }

    /// Indices count from the zeros before the volume. Those outside it end on zeros.
    template <int Axis>
    Floats within(Floats index) const {
        return hn::Clamp(index, hn::Zero(floats), hn::Set(floats, last_[Axis]));
    }

    Ints times_stride(Ints index, int axis) const {
        return axis == 0 ? index : index * hn::Set(ints, static_cast<std::int32_t>(strides_[axis]));
    }

    /// Each lane gets a voxel in its low half, and the next along x in its high half.
    static Ints gather_pairs(const std::uint16_t* base, Ints offsets) {
        return hn::GatherOffset(ints, reinterpret_cast<const std::int32_t*>(base), offsets + offsets);
    }
    static Floats low_half(Ints pairs) { return hn::ConvertTo(floats, hn::And(pairs, hn::Set(ints, 0xFFFF))); }

    Quad gather(int first_slice, Ints column, Ints row) const {
        // Lanes hold 32-bit offsets. Counting them from the first lane's row lets the volume be larger than that.
        constexpr int u = u_axis(Major), v = v_axis(Major);
        const std::uint16_t* base = corner_ + (first_slice + 1) * strides_[Major] + hn::GetLane(row) * strides_[v];
        const Ints offsets = times_stride(hn::Iota(ints, 0), Major) + times_stride(column, u) +
                             times_stride(row - hn::BroadcastLane<0>(row), v);
        const Ints first = gather_pairs(base, offsets), second = gather_pairs(base + strides_[v], offsets);
        return {
            low_half(first), low_half(u == 0 ? hn::ShiftRight<16>(first) : gather_pairs(base + strides_[u], offsets)),
            low_half(second),
            low_half(u == 0 ? hn::ShiftRight<16>(second) : gather_pairs(base + strides_[u] + strides_[v], offsets))};
    }

    const std::uint16_t* corner_;
    std::array<std::ptrdiff_t, 3> strides_;
    glm::vec3 last_;
};

/// `Turned` says that slices across x come from the copy with y fastest, where they take half as many gathers.
template <bool Turned>
struct Sampler {
    const Voxels* voxels;

    static constexpr bool condenses(int /*major*/) { return false; }

    template <int Major>
    auto slices() const {
        if constexpr (Turned && Major == 0) {
            return Stack<1>(*voxels->across_x, *voxels->density, (*voxels->air)[0]);
        } else {
            return Stack<Major>(*voxels->density, (*voxels->air)[Major]);
        }
    }
};

template <bool Nearest, bool Turned>
[[gnu::flatten, gnu::noinline]] float cast_one(const RayField& rays, int column, int row, const Voxels& voxels) {
    return cast_ray<Nearest>(rays, column, row, Sampler<Turned>{&voxels});
}

float cast_through(const Voxels& voxels, const RayField& rays, int column, int row) {
    if (!rays.nearest) return cast_one<false, false>(rays, column, row, voxels);
    return (voxels.across_x != nullptr ? cast_one<true, true> : cast_one<true, false>)(rays, column, row, voxels);
}

void cast_rays(const Voxels& voxels, const RayField& rays, glm::ivec2 begin, glm::ivec2 end, float* depth_mm) {
    for (int row = begin.y; row < end.y; ++row) {
        for (int column = begin.x; column < end.x; ++column) {
            float& pixel = depth_mm[static_cast<std::size_t>(row) * rays.width + column];
            if (std::isnan(pixel)) pixel = cast_through(voxels, rays, column, row);
        }
    }
}

template <bool Nearest>
[[gnu::flatten, gnu::noinline]] float cast_one_to(const Voxels& voxels, const PointRays& beam, const Float3& point) {
    return cast_ray<Nearest>(beam, point, Sampler<false>{&voxels});
}

float cast_to_point(const Voxels& voxels, const PointRays& beam, const Float3& point) {
    return beam.nearest ? cast_one_to<true>(voxels, beam, point) : cast_one_to<false>(voxels, beam, point);
}

const char* target_name() {
    return hwy::TargetName(HWY_TARGET);
}

} // namespace
} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raydepth::cpu {

HWY_EXPORT(cast_rays);
HWY_EXPORT(cast_through);
HWY_EXPORT(cast_to_point);
HWY_EXPORT(target_name);

void cast_tile(const Voxels& voxels, const RayField& rays, glm::ivec2 begin, glm::ivec2 end, float* depth_mm) {
    HWY_DYNAMIC_DISPATCH(cast_rays)(voxels, rays, begin, end, depth_mm);
}

float cast_pixel(const Voxels& voxels, const RayField& rays, int column, int row) {
    return HWY_DYNAMIC_DISPATCH(cast_through)(voxels, rays, column, row);
}

float cast_to(const Voxels& voxels, const PointRays& beam, const Float3& point) {
    return HWY_DYNAMIC_DISPATCH(cast_to_point)(voxels, beam, point);
}

const char* instruction_set() {
    return HWY_DYNAMIC_DISPATCH(target_name)();
}

} // namespace raydepth::cpu
#endif
