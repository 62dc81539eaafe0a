#include "cpu/sight_tile.hpp"

#include "core/sight_ray.hpp"

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/sight_tile.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace raydepth::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::Full128<float> floats;
constexpr hn::Full128<std::int32_t> ints;
using Floats = hn::Vec<decltype(floats)>;

/// The Codes of core/sight_ray.hpp. A vector holds neighbouring voxels, so nothing is gathered.
class Codes {
public:
    explicit Codes(const ValueGrid& values)
        : corner_(values.row(-1, -1) - 1), row_(values.strides()[1]), slice_(values.strides()[2]) {}

    float at(const Float3& place) const {
        const Cell cell = cell_at(place);
        const auto pair = [&](std::ptrdiff_t offset) {
            return hn::Set(ints, hwy::BitCastScalar<std::int32_t>(
                                     *reinterpret_cast<const std::array<std::uint16_t, 2>*>(cell.first + offset)));
        };
        const auto in_slice = [&](std::ptrdiff_t offset) {
            return hn::InterleaveLower(ints, pair(offset), pair(offset + row_));
        };
        const auto pairs = hn::ConcatLowerLower(ints, in_slice(slice_), in_slice(0));
        const Floats rows =
            mix(hn::ConvertTo(floats, hn::And(pairs, hn::Set(ints, 0xFFFF))),
                hn::ConvertTo(floats, hn::And(hn::ShiftRight<16>(pairs), hn::Set(ints, 0xFFFF))), cell.share[0]);
        const Floats columns = mix(rows, hn::Shuffle1032(rows), cell.share[2]);
        return hn::GetLane(mix(columns, hn::Shuffle2301(columns), cell.share[1]));
    }

    Float3 gradient(const Float3& place) const {
        const Cell cell = cell_at(place);
        const auto [across, down, deep] = cell.share;
        const auto row = [&](int y, int z) {
            const auto codes = hn::LoadU(hn::Full64<std::uint16_t>(), cell.first - 1 + y * row_ + z * slice_);
            return hn::ConvertTo(floats, hn::PromoteTo(ints, codes));
        };
        const auto at_y = [&](int y) { return mix(row(y, 0), row(y, 1), deep); };
        const auto at_z = [&](int z) { return mix(row(0, z), row(1, z), down); };
        const auto between = [share = across](Floats values) {
            return hn::GetLane(mix(hn::Broadcast<1>(values), hn::Broadcast<2>(values), share));
        };
        const Floats line = mix(at_y(0), at_y(1), down), along_x = hn::Shuffle1032(line) - line;
        return {hn::GetLane(mix(along_x, hn::Broadcast<1>(along_x), across)),
                between(mix(at_y(1) - at_y(-1), at_y(2) - at_y(0), down)),
                between(mix(at_z(1) - at_z(-1), at_z(2) - at_z(0), deep))};
    }

private:
    struct Cell {
        const std::uint16_t* first;
        Float3 share;
    };

    static Floats mix(Floats from, Floats to, float share) {
        return hn::MulAdd(to - from, hn::Set(floats, share), from);
    }

    Cell cell_at(const Float3& place) const {
        const auto whole = [&](int axis) { return static_cast<int>(place[axis]); };
        const auto share = [&](int axis) { return place[axis] - static_cast<float>(whole(axis)); };
        return {corner_ + whole(0) + whole(1) * row_ + whole(2) * slice_, {share(0), share(1), share(2)}};
    }

    const std::uint16_t* corner_;
    std::ptrdiff_t row_;
    std::ptrdiff_t slice_;
};

[[gnu::flatten]] void cast_sight_rays(const Sight& sight, const Voxels& voxels, const RayField& rays, bool draft,
                                      glm::ivec2 begin, glm::ivec2 end, float* pixels) {
    const SightView& view = sight.view();
    const Codes codes(sight.scenery()->values);
    for (int row = begin.y; row < end.y; ++row) {
        for (int column = begin.x; column < end.x; ++column) {
            const SightRay ray(rays, column, row, view, codes, draft ? 2 : 1);
            float& pixel = pixels[static_cast<std::size_t>(row) * rays.width + column];
            if (view.mode == Mode::surface) {
                pixel = ray.surface(
                    [&](float s) { return view.by_depth ? cast_pixel(voxels, rays.ending_at(s), column, row) : 0; });
            } else {
                pixel = view.mode == Mode::mip ? ray.maximum_hu() : ray.composite();
            }
        }
    }
}

} // namespace
} // namespace raydepth::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace raydepth::cpu {

HWY_EXPORT(cast_sight_rays);

void cast_sight_tile(const Sight& sight, const Voxels& voxels, const RayField& rays, bool draft, glm::ivec2 begin,
                     glm::ivec2 end, float* pixels) {
    HWY_DYNAMIC_DISPATCH(cast_sight_rays)(sight, voxels, rays, draft, begin, end, pixels);
}

} // namespace raydepth::cpu
#endif
