#pragma once

#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace raydepth::io {

/// Reads a file from `start` to its end, inflating it on the way if it is a gzip or zlib stream.
class ByteStream {
public:
    ByteStream(const std::filesystem::path& path, std::uint64_t start, bool compressed);
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    ~ByteStream() { inflateEnd(&inflater_); }

    /// Throws Error if the file ends first.
    void read(std::span<std::byte> bytes);

    /// Passes over up to `bytes`, and returns how many there were. Reaching the end checks a compressed checksum.
    std::uint64_t skip(std::uint64_t bytes);

private:
    std::size_t read_some(std::span<std::byte> bytes);
    bool has_input();

    std::ifstream file_;
    std::vector<char> input_; ///< Empty for a file that is not compressed.
    z_stream inflater_{};
    bool member_ended_ = false;
};

} // namespace raydepth::io
