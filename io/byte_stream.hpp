#pragma once

#include "core/owned.hpp"

#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>

namespace raydepth::io {

/// Reads a file from front to back, inflating it on the way if it is gzipped.
class ByteStream {
public:
    ByteStream(const std::filesystem::path& path, bool gzipped);

    /// Throws Error if the file ends first.
    void read(std::span<std::byte> bytes);
    void skip(std::uint64_t bytes);

    /// Throws Error, before anything is allocated for them, if the file is too short to hold `bytes` in all.
    void require(std::uint64_t bytes) const;

    /// Reads what is left, so that a gzipped file's checksum is checked, and returns how much that was.
    std::uint64_t drain();

private:
    std::size_t read_some(std::span<std::byte> bytes);

    std::uint64_t file_bytes_;
    std::uint64_t position_ = 0;
    std::ifstream plain_;
    Owned<gzFile_s, gzclose> gzipped_;
};

} // namespace raydepth::io
