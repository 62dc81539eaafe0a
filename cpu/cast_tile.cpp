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
    static constexpr float filter_quantum = 0;
    float density_per_unit;

    Sampler(const DensityGrid& density, const std::array<AirMap, 3>& air)
        : density_per_unit(density.full_scale()), corner_(density.row(-1, -1) - 1), strides_(density.strides()),
          last_(density.size() + 1), air_(air.data()) {}

    template <int Major>
    float air(int group, float u, float v) const {
        // Truncation sends the cells just outside to cell 0, which never holds air.
        const AirMap& map = air_[Major];
        const auto i = static_cast<unsigned>(static_cast<int>(u * (1.0F / air_cell_voxels)));
        const auto j = static_cast<unsigned>(static_cast<int>(v * (1.0F / air_cell_voxels)));
        const auto width = static_cast<unsigned>(map.size.x), height = static_cast<unsigned>(map.size.y);
        return i < width && j < height ? map.sums[(static_cast<std::size_t>(group) * height + j) * width + i] : 0;
    }

    template <int Major>
    float blend(int group, const Taps& taps) const {
        constexpr int u = u_axis(Major), v = v_axis(Major);
        Floats sum = hn::Zero(floats);
        for (int lane = 0; lane < group_slices; lane += static_cast<int>(hn::Lanes(floats))) {
            const Floats x = padded_index<u>(&taps.u[lane], 0.5F), y = padded_index<v>(&taps.v[lane], 0.5F);
            const Ints column = hn::ConvertInRangeTo(ints, x), row = hn::ConvertInRangeTo(ints, y);
            const Floats across = x - hn::ConvertTo(floats, column), down = y - hn::ConvertTo(floats, row);
            const auto [base, offsets] = locate<Major>(group * group_slices + lane, column, row);
            const Floats upper = blend_row<u>(base, offsets, across);
            const Floats lower = blend_row<u>(base + strides_[v], offsets, across);
            sum = hn::MulAdd(hn::MulAdd(lower - upper, down, upper), hn::LoadU(floats, &taps.weight[lane]), sum);
        }
        return hn::ReduceSum(floats, sum) * (1 / DensityGrid::top_level);
    }

    template <int Major>
    float pick(int group, const Taps& taps) const {
        Floats sum = hn::Zero(floats);
        for (int lane = 0; lane < group_slices; lane += static_cast<int>(hn::Lanes(floats))) {
            const Floats weight = hn::LoadU(floats, &taps.weight[lane]);
            if (hn::AllTrue(floats, weight == hn::Zero(floats))) continue;
            const Ints column = hn::ConvertInRangeTo(ints, padded_index<u_axis(Major)>(&taps.u[lane], 1));
            const Ints row = hn::ConvertInRangeTo(ints, padded_index<v_axis(Major)>(&taps.v[lane], 1));
            const auto [base, offsets] = locate<Major>(group * group_slices + lane, column, row);
            sum = hn::MulAdd(first_of(gather_pairs(base, offsets)), weight, sum);
        }
        return hn::ReduceSum(floats, sum) * (1 / DensityGrid::top_level);
    }

private:
    struct Places {
        const std::uint16_t* base;
        Ints byte_offsets;
    };

    /// Coordinates outside the volume end on the zeros around it.
    template <int Axis>
    Floats padded_index(const float* coordinates, float shift) const {
        const Floats index = hn::LoadU(floats, coordinates) + hn::Set(floats, shift);
        return hn::Clamp(index, hn::Zero(floats), hn::Set(floats, last_[Axis]));
    }

    /// Gathers take 32-bit offsets. Counting them from the first lane's row lets the volume be larger than that.
    template <int Major>
    Places locate(int first_slice, Ints column, Ints row) const {
        const auto bytes = [this](int axis) { return static_cast<std::int32_t>(strides_[axis] * sizeof(std::uint16_t)); };
        constexpr int u = u_axis(Major), v = v_axis(Major);
        const Ints across = u == 0 ? column + column : column * hn::Set(ints, bytes(u));
        const Ints down = (row - hn::BroadcastLane<0>(row)) * hn::Set(ints, bytes(v));
        return {corner_ + (first_slice + 1) * strides_[Major] + hn::GetLane(row) * strides_[v],
                hn::Iota(ints, 0) * hn::Set(ints, bytes(Major)) + across + down};
    }

    /// Each lane gets a voxel in its low half, and the next along x in its high half.
    static Ints gather_pairs(const std::uint16_t* base, Ints byte_offsets) {
        return hn::GatherOffset(ints, reinterpret_cast<const std::int32_t*>(base), byte_offsets);
    }
    static Floats first_of(Ints pairs) { return hn::ConvertTo(floats, hn::And(pairs, hn::Set(ints, 0xFFFF))); }

    template <int Axis>
    Floats blend_row(const std::uint16_t* base, Ints byte_offsets, Floats across) const {
        const Ints pairs = gather_pairs(base, byte_offsets);
        const Floats here = first_of(pairs);
        const Floats next = first_of(Axis == 0 ? hn::ShiftRight<16>(pairs) : gather_pairs(base + strides_[Axis], byte_offsets));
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
