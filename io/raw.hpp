#pragma once

#include "io/input.hpp"

#include <filesystem>

namespace raydepth::io {

bool is_raw(const Input& input);

/// The input's raw format, with what the user left out taken from a name such as head_256x256x113_uint16.raw.
RawFormat raw_format_of(const Input& input);

/// The file's length if `format` is right. It needs a size and a type.
std::uint64_t raw_bytes(const RawFormat& format);

Volume read_raw(const Input& input, Progress& progress);

/// Slice z with at most `rows` of its rows, evenly spread, whether or not the format fits the file. What lies past the
/// file's end is 0.
Volume peek_raw(const Input& input, int z, int rows);

} // namespace raydepth::io
