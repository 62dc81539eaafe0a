// Highway includes this once for each instruction set, so its guard is a toggle.
#if defined(RAYDEPTH_ROW_RESAMPLER) == defined(HWY_TARGET_TOGGLE)
#ifdef RAYDEPTH_ROW_RESAMPLER
#undef RAYDEPTH_ROW_RESAMPLER
#else
#define RAYDEPTH_ROW_RESAMPLER
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 8>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ShortTag = hn::Repartition<std::int16_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
inline constexpr FloatTag floats;
inline constexpr IntTag ints;
inline constexpr ShortTag shorts;
inline constexpr int lanes = hn::MaxLanes(floats);

/// Blending along u is done in integers, with weights that sum to this.
inline constexpr int whole_weight = 1 << 14;

/// Eight levels for each four lanes, from `low` and, in a vector of eight lanes, from `high`.
template <class Tag>
hn::Vec<Tag> load_windows(Tag tag, const std::uint16_t* low, const std::uint16_t* high) {
    const auto signed_levels = [](const std::uint16_t* levels) {
        return reinterpret_cast<const std::int16_t*>(levels);
    };
    if constexpr (hn::MaxLanes(Tag()) == 8) {
        return hn::LoadU(tag, signed_levels(low));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, hn::LoadU(half, signed_levels(high)), hn::LoadU(half, signed_levels(low)));
    }
}

/// Resamples rows of voxels at one vector of evenly spaced places, at most two voxels apart.
class RowResampler {
public:
    RowResampler() = default;
    RowResampler(Floats places, int row_voxels) {
        // Counted from the zero before the row. Places outside end on zeros.
        const Floats within = hn::Clamp(places + hn::Set(floats, 1), hn::Zero(floats), hn::Set(floats, row_voxels + 1));
        const Ints voxel = hn::ConvertInRangeTo(ints, within);
        const Ints upper = hn::NearestInt((within - hn::ConvertTo(floats, voxel)) * hn::Set(floats, whole_weight));
        weights_ = hn::ShiftLeft<16>(upper) + (hn::Set(ints, whole_weight) - upper);
        picks_ = (voxel - hn::Broadcast<0>(voxel)) * hn::Set(ints, 0x02020202) + hn::Set(ints, 0x03020100);
        low_ = hn::GetLane(voxel) - 1;
        high_ = hn::ExtractLane(voxel, lanes - 4) - 1;
    }

    Floats operator()(const std::uint16_t* row) const {
        // The instruction that weighs pairs takes signed numbers, so levels are moved down by half their range.
        const auto window = hn::Xor(load_windows(shorts, row + low_, row + high_), hn::SignBit(shorts));
        const auto pairs = hn::TableLookupBytes(window, hn::BitCast(shorts, picks_));
        const Ints blend = hn::WidenMulPairwiseAdd(ints, pairs, hn::BitCast(shorts, weights_));
        return hn::ConvertTo(floats, blend + hn::Set(ints, whole_weight << 15));
    }

    std::ptrdiff_t first_voxel() const { return low_; }

private:
    Ints weights_;
    Ints picks_;
    std::ptrdiff_t low_;
    std::ptrdiff_t high_;
};

} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
