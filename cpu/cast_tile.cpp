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

/// The Sampler of core/march.hpp. Its lanes are the slices of one ray, so no ray depends on its neighbours.
class Sampler {
public:
    using Sums = std::array<float, hn::MaxLanes(floats)>;
    static constexpr float filter_quantum = 0;
    float density_per_unit;

    Sampler(const DensityGrid& density, const std::array<AirMap, 3>& air)
        : density_per_unit(density.full_scale() / DensityGrid::top_level), corner_(density.row(-1, -1) - 1), strides_(density.strides()),
          last_(density.size() + 1), air_(air.data()) {}

    template <int Major>
    float air(int group, float u, float v) const {
        // Truncation sends the cells just outside to cell 0, which never holds air.
        const AirMap& map = air_[Major];
        const auto i = static_cast<unsigned>(static_cast<int>(u * (1.0F / air_cell_voxels)));
        const auto j = static_cast<unsigned>(static_cast<int>(v * (1.0F / air_cell_voxels)));
        const auto width = static_cast<unsigned>(map.size.x), height = static_cast<unsigned>(map.size.y);
        return i < width && j < height ? map.sums[(static_cast<std::size_t>(group) * height + j) * width + i] * DensityGrid::top_level : 0;
    }

    template <int Major>
    void blend(int group, const Taps& taps, Sums& sums) const {
        constexpr int u = u_axis(Major), v = v_axis(Major);
        Floats sum = hn::LoadU(floats, sums.data());
        for (int lane = 0; lane < group_slices; lane += static_cast<int>(hn::Lanes(floats))) {
            const Floats x = padded_index<u>(&taps.u[lane], 0.5F), y = padded_index<v>(&taps.v[lane], 0.5F);
            const Ints column = hn::ConvertInRangeTo(ints, x), row = hn::ConvertInRangeTo(ints, y);
            const Floats across = x - hn::ConvertTo(floats, column), down = y - hn::ConvertTo(floats, row);
            const Places places = locate<Major>(group * group_slices + lane, column, row);
            const Floats upper = blend_row<u>(places, 0, across);
            const Floats lower = blend_row<u>(places, strides_[v], across);
            sum = hn::MulAdd(hn::MulAdd(lower - upper, down, upper), hn::LoadU(floats, &taps.weight[lane]), sum);
        }
        hn::StoreU(sum, floats, sums.data());
    }

    template <int Major>
    void pick(int group, const Taps& taps, Sums& sums) const {
        Floats sum = hn::LoadU(floats, sums.data());
        for (int lane = 0; lane < group_slices; lane += static_cast<int>(hn::Lanes(floats))) {
            const Floats weight = hn::LoadU(floats, &taps.weight[lane]);
            if (hn::AllTrue(floats, weight == hn::Zero(floats))) continue;
            const Ints column = hn::ConvertInRangeTo(ints, padded_index<u_axis(Major)>(&taps.u[lane], 1));
            const Ints row = hn::ConvertInRangeTo(ints, padded_index<v_axis(Major)>(&taps.v[lane], 1));
            const Places places = locate<Major>(group * group_slices + lane, column, row);
            sum = hn::MulAdd(first_of(gather_pairs(places, 0)), weight, sum);
        }
        hn::StoreU(sum, floats, sums.data());
    }

private:
    struct Places {
        const std::uint16_t* base;
        Ints offsets;
    };

    /// Coordinates outside the volume end on the zeros around it.
    template <int Axis>
    Floats padded_index(const float* coordinates, float shift) const {
        const Floats index = hn::LoadU(floats, coordinates) + hn::Set(floats, shift);
        return hn::Clamp(index, hn::Zero(floats), hn::Set(floats, last_[Axis]));
    }

    /// Lanes hold 32-bit offsets. Counting them from the first lane's row lets the volume be larger than that.
    template <int Major>
    Places locate(int first_slice, Ints column, Ints row) const {
        const auto times_stride = [this](Ints index, int axis) {
            return axis == 0 ? index : index * hn::Set(ints, static_cast<std::int32_t>(strides_[axis]));
        };
        constexpr int v = v_axis(Major);
        const Ints offsets = times_stride(hn::Iota(ints, 0), Major) + times_stride(column, u_axis(Major)) + times_stride(row - hn::BroadcastLane<0>(row), v);
        return {corner_ + (first_slice + 1) * strides_[Major] + hn::GetLane(row) * strides_[v], offsets};
    }

    /// Each lane gets a voxel in its low half, and the next along x in its high half.
    static Ints gather_pairs(const Places& places, std::ptrdiff_t shift) {
        return hn::GatherOffset(ints, reinterpret_cast<const std::int32_t*>(places.base + shift), places.offsets + places.offsets);
    }
    static Floats first_of(Ints pairs) { return hn::ConvertTo(floats, hn::And(pairs, hn::Set(ints, 0xFFFF))); }

    template <int Axis>
    Floats blend_row(const Places& places, std::ptrdiff_t shift, Floats across) const {
        const Ints pairs = gather_pairs(places, shift);
        const Floats here = first_of(pairs);
        const Floats next = first_of(Axis == 0 ? hn::ShiftRight<16>(pairs) : gather_pairs(places, shift + strides_[Axis]));
        return hn::MulAdd(next - here, across, here);
    }

    const std::uint16_t* corner_;
    std::array<std::ptrdiff_t, 3> strides_;
    glm::vec3 last_;
    const AirMap* air_;
};

template <bool Nearest>
[[gnu::flatten, gnu::noinline]] float cast_one(const RayField& rays, int column, int row, const Sampler& sampler) {
    return cast_ray<Nearest>(rays, column, row, sampler);
}

void cast_rays(const DensityGrid& density, const std::array<AirMap, 3>& air, const RayField& rays, glm::ivec2 begin,
               glm::ivec2 end, float* depth_mm) {
    const Sampler sampler(density, air);
    for (int row = begin.y; row < end.y; ++row) {
        for (int column = begin.x; column < end.x; ++column) {
            depth_mm[static_cast<std::size_t>(row) * rays.width + column] =
                rays.nearest ? cast_one<true>(rays, column, row, sampler) : cast_one<false>(rays, column, row, sampler);
        }
    }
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
HWY_EXPORT(target_name);

void cast_tile(const DensityGrid& density, const std::array<AirMap, 3>& air, const RayField& rays, glm::ivec2 begin,
               glm::ivec2 end, float* depth_mm) {
    HWY_DYNAMIC_DISPATCH(cast_rays)(density, air, rays, begin, end, depth_mm);
}

const char* instruction_set() {
    return HWY_DYNAMIC_DISPATCH(target_name)();
}

} // namespace raydepth::cpu
#endif
