#include "io/raw.hpp"

#include "io/stored_voxels.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <fstream>
#include <regex>

namespace raydepth::io {
namespace {

std::optional<ScalarType> type_called(const std::string& word) {
    using enum ScalarType;
    for (const auto& [alias, type] : {std::pair{"uchar", uint8},
                                      {"u8", uint8},
                                      {"ushort", uint16},
                                      {"u16", uint16},
                                      {"short", int16},
                                      {"i16", int16},
                                      {"s16", int16},
                                      {"float", float32},
                                      {"f32", float32},
                                      {"double", float64}}) {
        if (word == alias) return type;
    }
    return from_name<ScalarType>(word);
}

StoredVoxels layout_of(const Input& input) {
    const RawFormat format = raw_format_of(input);
    if (!format.size || !format.type) {
        throw RawFormatNeeded(
            "a raw file does not say how it is laid out; give {}, or name it like head_256x256x113_uint16.raw",
            format.size ? "--type" : "--dims XxYxZ and --type");
    }
    Grid grid{.size = *format.size};
    for (int axis = 0; axis < 3; ++axis) grid.steps_mm[axis][axis] = format.spacing_mm.value_or(glm::dvec3(1))[axis];
    grid.validate();
    return {grid,
            {.type = *format.type, .big_endian = format.byte_order == ByteOrder::big},
            {input.location},
            format.header_bytes};
}

} // namespace

bool is_raw(const Input& input) {
    return input.raw.size || std::ranges::any_of(std::array{".raw", ".bin", ".vol"}, [&](const char* ending) {
               return has_extension(input.location, ending);
           });
}

RawFormat raw_format_of(const Input& input) {
    RawFormat format = input.raw;
    const std::string name = lower_case(std::filesystem::path(input.location).filename().string());
    std::smatch found;
    if (!format.size &&
        std::regex_search(name, found,
                          std::regex(R"((?:^|[^0-9.]|[^0-9]\.)(\d{1,9})x(\d{1,9})x(\d{1,9})(?!\d|mm|\.\d))"))) {
        format.size = {std::stoi(found[1]), std::stoi(found[2]), std::stoi(found[3])};
    }
    if (!format.spacing_mm &&
        std::regex_search(name, found, std::regex(R"((\d+(?:\.\d+)?x\d+(?:\.\d+)?x\d+(?:\.\d+)?)mm)"))) {
        const std::vector<double> spacing = parse_numbers(found.str(1), 3, "x", "the spacing", "1x1x2.5mm");
        format.spacing_mm = {spacing[0], spacing[1], spacing[2]};
    }
    for (std::string_view word : split(name, "_-. ")) {
        const bool big = word.ends_with("be");
        if (big || (word.ends_with("le") && word != "double")) word.remove_suffix(2);
        const std::optional<ScalarType> type = type_called(std::string(word));
        if (type && !format.type) format.type = type;
        if (big && (type || word.empty()) && !format.byte_order) format.byte_order = ByteOrder::big;
    }
    return format;
}

std::uint64_t raw_bytes(const RawFormat& format) {
    return format.header_bytes + Grid{.size = format.size.value_or(glm::ivec3(0))}.voxel_count() *
                                     Encoding{format.type.value_or(ScalarType::uint8)}.voxel_bytes();
}

Volume read_raw(const Input& input, Progress& progress) {
    const StoredVoxels layout = layout_of(input);
    const RawFormat format = raw_format_of(input);
    if (const std::uint64_t held = std::filesystem::file_size(input.location); held != raw_bytes(format)) {
        const glm::ivec3 size = layout.grid.size;
        throw RawFormatNeeded("it has {} bytes, and {}x{}x{} of {} after a header of {} bytes makes {}; correct "
                              "--dims, --type or --header-bytes",
                              held, size.x, size.y, size.z, name_of(layout.encoding.type), layout.start,
                              raw_bytes(format));
    }
    Volume volume = read_stored(layout, {input.rescale, Storage::headerless}, progress);
    volume.format = "raw";
    if (!format.spacing_mm)
        volume.notes.emplace_back(
            "no spacing was given, so voxels are taken to be 1 mm cubes; depths scale with --spacing");
    return volume;
}

Volume peek_raw(const Input& input, int z, int rows) {
    const StoredVoxels layout = layout_of(input);
    const Grid peeked{.size = {layout.grid.size.x, std::min(rows, layout.grid.size.y), 1}};
    std::ifstream file(input.location, std::ios::binary);
    const auto read_rows = [&](int /*slice*/, std::span<std::byte> bytes) {
        const std::size_t row_bytes = bytes.size() / peeked.size.y;
        for (int row = 0; row < peeked.size.y; ++row) {
            const std::size_t first = layout.grid.offset_of({0, row * layout.grid.size.y / peeked.size.y, z});
            file.seekg(static_cast<std::streamoff>(layout.start + first * layout.encoding.voxel_bytes()));
            file.read(reinterpret_cast<char*>(&bytes[row * row_bytes]), static_cast<std::streamsize>(row_bytes));
        }
        file.clear();
    };
    Progress progress;
    return decode_volume(peeked, layout.encoding, {.storage = Storage::declared_hu}, read_rows, progress);
}

} // namespace raydepth::io
