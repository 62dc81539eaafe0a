#include "io/scalars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace raydepth::io {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Calls `use` with a value of the C++ type that `type` names.
template <class Use>
auto with_type(ScalarType type, Use use) {
    switch (type) {
    case ScalarType::uint8: return use(std::uint8_t{});
    case ScalarType::int8: return use(std::int8_t{});
    case ScalarType::uint16: return use(std::uint16_t{});
    case ScalarType::int16: return use(std::int16_t{});
    case ScalarType::uint32: return use(std::uint32_t{});
    case ScalarType::int32: return use(std::int32_t{});
    case ScalarType::uint64: return use(std::uint64_t{});
    case ScalarType::int64: return use(std::int64_t{});
    case ScalarType::float32: return use(float{});
    case ScalarType::float64: break;
    }
    return use(double{});
}

/// Returns how many voxels were not finite.
template <class In, class Out>
std::size_t decode_slices(const Grid& grid, const Encoding& encoding, const SliceSource& source, Out* out,
                          Progress& progress) {
    using Real = std::conditional_t<sizeof(In) <= 2 || std::is_same_v<In, float>, float, double>;
    const auto slope = static_cast<Real>(encoding.rescale.slope),
               intercept = static_cast<Real>(encoding.rescale.intercept);
    std::vector<In> slice(grid.slice_voxels());
    const auto hu_at = [&](std::size_t at) {
        return static_cast<float>(static_cast<Real>(slice[at]) * slope + intercept);
    };

    std::size_t not_finite = 0;
    progress.begin("Reading voxels", grid.size.z);
    for (int z = 0; z < grid.size.z; ++z, out += slice.size()) {
        source(z, std::as_writable_bytes(std::span(slice)));
        if (encoding.big_endian) {
            for (In& voxel : slice) std::ranges::reverse(std::as_writable_bytes(std::span(&voxel, 1)));
        }
        if constexpr (std::is_floating_point_v<In>) {
            for (std::size_t at = 0; at < slice.size(); ++at) not_finite += std::isfinite(hu_at(at)) ? 0 : 1;
        }
        store_hu(out, slice.size(), [&](std::size_t at) { return std::isfinite(hu_at(at)) ? hu_at(at) : air_hu; });
        progress.advance();
    }
    return not_finite;
}

Storage storage_of(const Encoding& encoding, const Meaning& meaning) {
    if (meaning.users_rescale || meaning.storage == Storage::declared_hu) return Storage::declared_hu;
    if (encoding.rescale != Rescale{}) return meaning.storage;
    if (encoding.voxel_bytes() == 1) return Storage::eight_bit;
    return with_type(encoding.type, []<class In>(In) { return std::is_unsigned_v<In>; }) ? Storage::unsigned_only
                                                                                         : meaning.storage;
}

} // namespace

std::size_t Encoding::voxel_bytes() const {
    return with_type(type, [](auto voxel) { return sizeof(voxel); });
}

Volume decode_volume(const Grid& grid, Encoding encoding, const Meaning& meaning, const SliceSource& source,
                     Progress& progress) {
    const Storage storage = storage_of(encoding, meaning);
    encoding.rescale = encoding.rescale.followed_by(meaning.users_rescale.value_or(Rescale{}));
    std::size_t not_finite = 0;
    const auto fill = [&](auto* out) {
        not_finite = with_type(encoding.type,
                               [&]<class In>(In) { return decode_slices<In>(grid, encoding, source, out, progress); });
    };
    Volume volume{.grid = grid, .values = fill_values(grid.voxel_count(), fill)};
    if (not_finite > 0)
        volume.notes.push_back(fmt::format("{} voxels are NaN or infinite, and count as air", not_finite));
    volume.not_hu = doubt_hu(volume, storage);
    return volume;
}

} // namespace raydepth::io
