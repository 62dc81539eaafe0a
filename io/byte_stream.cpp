#include "io/byte_stream.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

namespace raydepth::io {

ByteStream::ByteStream(const std::filesystem::path& path, bool gzipped)
    : file_bytes_(std::filesystem::file_size(path)) {
    if (gzipped) gzipped_.reset(gzopen(path.c_str(), "rb"));
    if (!gzipped) plain_.open(path, std::ios::binary);
    if (!gzipped_ && !plain_.is_open()) throw Error("it cannot be opened: {}", std::generic_category().message(errno));
    if (gzipped_) gzbuffer(gzipped_.get(), 1 << 18);
}

std::size_t ByteStream::read_some(std::span<std::byte> bytes) {
    std::size_t count = 0;
    if (gzipped_) {
        count = gzfread(bytes.data(), 1, bytes.size(), gzipped_.get());
        int status = Z_OK;
        gzerror(gzipped_.get(), &status);
        if (status != Z_OK) throw Error("its compressed data is cut short or damaged; copy or export it again");
    } else {
        count = plain_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)).gcount();
    }
    position_ += count;
    return count;
}

void ByteStream::read(std::span<std::byte> bytes) {
    if (read_some(bytes) < bytes.size())
        throw Error("it is cut short after {} bytes; copy or export it again", position_);
}

void ByteStream::skip(std::uint64_t bytes) {
    std::array<std::byte, 1 << 14> discarded{};
    for (const std::uint64_t end = position_ + bytes; position_ < end;) {
        read(std::span(discarded).first(std::min<std::uint64_t>(discarded.size(), end - position_)));
    }
}

void ByteStream::require(std::uint64_t bytes) const {
    constexpr std::uint64_t best_deflate_ratio = 1032;
    if (bytes > file_bytes_ * (gzipped_ ? best_deflate_ratio : 1)) {
        throw Error("its header calls for {} bytes and the file has {}: it is cut short or the header is wrong", bytes,
                    file_bytes_);
    }
}

std::uint64_t ByteStream::drain() {
    const std::uint64_t start = position_;
    std::array<std::byte, 1 << 14> discarded{};
    while (read_some(discarded) > 0) {
    }
    return position_ - start;
}

} // namespace raydepth::io
