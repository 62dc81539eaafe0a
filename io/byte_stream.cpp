#include "io/byte_stream.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace raydepth::io {

ByteStream::ByteStream(const std::filesystem::path& path, std::uint64_t start, bool compressed)
    : file_(path, std::ios::binary), input_(compressed ? 1 << 18 : 0) {
    if (!file_)
        throw Error("{} cannot be opened: {}", path.filename().string(), std::generic_category().message(errno));
    file_.seekg(static_cast<std::streamoff>(start));
    constexpr int gzip_or_zlib = 32 + MAX_WBITS;
    if (compressed && inflateInit2(&inflater_, gzip_or_zlib) != Z_OK) throw std::bad_alloc();
}

bool ByteStream::has_input() {
    if (inflater_.avail_in == 0) {
        inflater_.avail_in = file_.read(input_.data(), std::ssize(input_)).gcount();
        inflater_.next_in = reinterpret_cast<Bytef*>(input_.data());
    }
    return inflater_.avail_in > 0;
}

std::size_t ByteStream::read_some(std::span<std::byte> bytes) {
    if (input_.empty()) return file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).gcount();
    inflater_.next_out = reinterpret_cast<Bytef*>(bytes.data());
    inflater_.avail_out = bytes.size();
    while (inflater_.avail_out > 0) {
        const bool has_more = has_input();
        if (member_ended_) {
            // Parallel compressors write one gzip member after another.
            if (!has_more || *inflater_.next_in != 0x1F) break;
            inflateReset(&inflater_);
        }
        const int status = inflate(&inflater_, Z_NO_FLUSH);
        member_ended_ = status == Z_STREAM_END;
        if (status != Z_OK && !member_ended_)
            throw Error("its compressed data is cut short or damaged; copy or export it again");
    }
    return bytes.size() - inflater_.avail_out;
}

void ByteStream::read(std::span<std::byte> bytes) {
    if (read_some(bytes) < bytes.size())
        throw Error("it is cut short, or its header is wrong; copy or export it again");
}

std::uint64_t ByteStream::skip(std::uint64_t bytes) {
    std::array<std::byte, 1 << 14> discarded{};
    std::uint64_t skipped = 0;
    for (std::size_t count = 1; count > 0 && skipped < bytes; skipped += count) {
        count = read_some(std::span(discarded).first(std::min<std::uint64_t>(discarded.size(), bytes - skipped)));
    }
    return skipped;
}

} // namespace raydepth::io
