#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raydepth::io {

/// The whole of a file that a user has typed or a script has printed. Throws Error if it is over `most_megabytes`.
std::string read_text(const std::filesystem::path& path, unsigned most_megabytes);

/// Without what editors add: a byte-order mark, typographic minus signs and spaces, and line ends other than \n.
/// Throws Error if it is not UTF-8.
std::string plain_text(std::string_view text);

} // namespace raydepth::io
