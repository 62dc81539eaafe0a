#include "cpu/sight_tile.hpp"

#include "core/sight_ray.hpp"

#include <cstring>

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

/// The rays of a packet are two rows of pixels.
constexpr int packet_rays = HWY_MIN(HWY_LANES(float), 8), packet_width = packet_rays / 2;

/// The Codes of core/sight_ray.hpp.
class Codes {
public:
    using Real [[gnu::vector_size(packet_rays * sizeof(float))]] = float;
    using Int = IntOf<Real>;

    explicit Codes(const ValueGrid& values)
        : corner_(values.row(-1, -1) - 1), row_(values.strides()[1]), slice_(values.strides()[2]) {}

    void sample(const Triple<Real>& place, Real& code) const {
        const Int x = converted<Int>(place[0]), y = converted<Int>(place[1]), z = converted<Int>(place[2]);
        const Int in_slice = y * static_cast<int>(row_) + x;
        const auto blend = [](Real from, Real to, Real share) { return from + (to - from) * share; };
        // One load has a voxel in its low half, and the next along x in its high half.
        const auto along_row = [&](std::ptrdiff_t offset) {
            const auto load = [&](int within, int slice) {
                int pair = 0;
                std::memcpy(&pair, corner_ + slice * slice_ + within + offset, sizeof(pair));
                return pair;
            };
            const Int pairs = each_lane<Int>(load, in_slice, z);
            return blend(converted<Real>(pairs & 0xFFFF), converted<Real>(pairs >> 16 & 0xFFFF),
                         place[0] - converted<Real>(x));
        };
        const Real down = place[1] - converted<Real>(y);
        code = blend(blend(along_row(0), along_row(row_), down),
                     blend(along_row(slice_), along_row(slice_ + row_), down), place[2] - converted<Real>(z));
    }

    Triple<Real> gradient(const Triple<Real>& place, const Int& wanted) const {
        Triple<Real> all{};
        for (int lane = 0; lane < packet_rays; ++lane) {
            if (wanted[lane] == 0) continue;
            const Float3 one = gradient({place[0][lane], place[1][lane], place[2][lane]});
            for (int axis = 0; axis < 3; ++axis) all[axis][lane] = one[axis];
        }
        return all;
    }

private:
    struct Cell {
        const std::uint16_t* first;
        Float3 share;
    };

    /// Of one ray, with neighbouring voxels as the lanes.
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

template <Mode Wanted>
[[gnu::flatten, gnu::noinline]] void cast_packets(const Sight& sight, const Voxels& voxels, const RayField& rays,
                                                  bool draft, glm::ivec2 begin, glm::ivec2 end, float* pixels) {
    using Real = Codes::Real;
    using Int = Codes::Int;
    const SightView& view = sight.view();
    const Codes codes(sight.scenery()->values);
    for (int top = begin.y; top < end.y; top += 2) {
        for (int left = begin.x; left < end.x; left += packet_width) {
            // Lanes past the tile's edge repeat its last pixels.
            Int columns{}, rows{};
            for (int lane = 0; lane < packet_rays; ++lane) {
                columns[lane] = std::min(left + lane % packet_width, end.x - 1);
                rows[lane] = std::min(top + lane / packet_width, end.y - 1);
            }
            const auto depth_of = [&](float s, int is_wanted, int column, int row) {
                return is_wanted != 0 && view.by_depth ? cast_pixel(voxels, rays.ending_at(s), column, row) : 0;
            };
            const SightRays packet(rays, columns, rows, view, codes, draft);
            const Real values = packet.template pixels<Wanted>(
                [&](const Real& s, const Int& wanted) { return each_lane<Real>(depth_of, s, wanted, columns, rows); });
            for (int lane = 0; lane < packet_rays; ++lane)
                pixels[static_cast<std::size_t>(rows[lane]) * rays.width + columns[lane]] = values[lane];
        }
    }
}

void cast_sight_rays(const Sight& sight, const Voxels& voxels, const RayField& rays, bool draft, glm::ivec2 begin,
                     glm::ivec2 end, float* pixels) {
    const Mode mode = sight.view().mode;
    const auto shaded = mode == Mode::volume ? cast_packets<Mode::volume> : cast_packets<Mode::surface>;
    (mode == Mode::mip ? cast_packets<Mode::mip> : shaded)(sight, voxels, rays, draft, begin, end, pixels);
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
