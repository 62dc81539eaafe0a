#include "io/stored_voxels.hpp"

#include "core/error.hpp"
#include "io/byte_stream.hpp"

#include <algorithm>
#include <optional>

namespace raydepth::io {

void require_single_volume(double size, int axis) {
    if (size != 1)
        throw Error("it holds {:g} volumes or channels along axis {}; save the one you want on its own", size,
                    axis + 1);
}

Volume read_stored(const StoredVoxels& stored, const Meaning& meaning, Progress& progress) {
    const Grid& grid = stored.grid;
    grid.validate();
    const auto file_count = static_cast<int>(stored.files.size());
    if (file_count == 0 || grid.size.z % file_count != 0)
        throw Error("its header lists {} files for {} slices", file_count, grid.size.z);
    const int slices_each = grid.size.z / file_count;
    const std::uint64_t row_bytes = grid.size.x * stored.encoding.voxel_bytes(),
                        bytes_each = row_bytes * grid.size.y * slices_each;

    // Before anything is allocated.
    for (const std::filesystem::path& file : stored.files) {
        constexpr std::uint64_t best_deflate_ratio = 1032;
        const std::uint64_t held = std::filesystem::file_size(file),
                            needed = stored.start + stored.skipped + bytes_each;
        if (needed > held * (stored.compressed ? best_deflate_ratio : 1)) {
            throw Error("its header calls for {} bytes, and {} has {}: it is cut short, or the header is wrong", needed,
                        file.filename().string(), held);
        }
    }

    std::optional<ByteStream> stream;
    const auto read_slice = [&](int z, std::span<std::byte> bytes) {
        const std::filesystem::path& file = stored.files[z / slices_each];
        const std::uint64_t start = stored.at_end ? std::filesystem::file_size(file) - bytes_each : stored.start;
        if (!stream || z % slices_each == 0) stream.emplace(file, start, stored.compressed).skip(stored.skipped);
        stream->read(bytes);
        // A line end after the voxels is harmless. A row's worth means that they were misread.
        const std::uint64_t too_much = std::max<std::uint64_t>(row_bytes, 8);
        if ((z + 1) % slices_each == 0 && stream->skip(too_much) == too_much) {
            throw Error("{} holds more than the {} bytes of voxels that its header describes, so the header's size or "
                        "type is wrong",
                        file.filename().string(), bytes_each);
        }
    };
    return decode_volume(grid, stored.encoding, meaning, read_slice, progress);
}

} // namespace raydepth::io
