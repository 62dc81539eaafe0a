#pragma once

#include "core/owned.hpp"

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raydepth::io {

/// A file that is written under a hidden name and takes its own only when whole, so that a failure leaves whatever had
/// that name untouched.
class OutputFile {
public:
    /// Throws Error if `path` cannot be written. It is quick, and creates nothing.
    static void check_writable(const std::filesystem::path& path);

    explicit OutputFile(const std::filesystem::path& path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }

    /// For libraries that write by themselves.
    std::FILE* stream() { return stream_.get(); }
    /// Throws Error with the reason that errno gives.
    [[noreturn]] void fail() const;

    void commit();

private:
    std::filesystem::path path_;
    std::filesystem::path target_; ///< The path, with links followed.
    std::filesystem::path draft_;
    Owned<std::FILE, std::fclose> stream_;
};

void write_text(const std::filesystem::path& path, std::string_view text);

/// Finds the first of `raydepth-0001`, `raydepth-0002`, ... that is free in the working folder with each of
/// `extensions`, claims those files so that no other program can take them, and calls `write` for each.
std::vector<std::filesystem::path> write_under_new_name(const std::vector<std::string>& extensions,
                                                        const std::function<void(const std::filesystem::path&)>& write);

} // namespace raydepth::io
