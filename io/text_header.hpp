#pragma once

#include "core/volume.hpp"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace raydepth::io {

/// What NRRD and MetaImage share: lines of keys and values, with the voxels after them or in other files.
class TextHeader {
public:
    explicit TextHeader(const std::filesystem::path& path);

    /// Trimmed, or empty at the file's end.
    std::optional<std::string> next_line();
    /// Of the first byte after the lines read so far.
    std::uint64_t offset() const { return offset_; }

    /// Keys are compared without case or spaces.
    void set(std::string_view key, std::string_view value);
    /// The value of the first of `keys` that is there, or else empty.
    std::string text(std::initializer_list<const char*> keys) const;
    /// Empty if absent. Throws Error unless it is `count` numbers, between spaces, commas or brackets.
    std::vector<double> numbers(std::initializer_list<const char*> keys, std::size_t count) const;
    /// Throws Error if it is absent without `otherwise`, or is no whole number from -1 up.
    std::int64_t whole(const char* key, std::optional<std::int64_t> otherwise = {}) const;

    /// The files that `value` names: one, a LIST on the remaining lines, or a pattern such as "s%03d.raw 1 90 1".
    std::vector<std::filesystem::path> data_files(const std::string& value);

private:
    std::filesystem::path folder_;
    std::ifstream file_;
    std::uint64_t offset_ = 0;
    std::map<std::string, std::string> fields_;
};

/// Each word between spaces, commas and brackets.
std::vector<std::string_view> words_of(std::string_view text);

/// The length of a unit such as "cm". No unit means mm, and an unknown one is an Error.
double mm_per(std::string_view unit);

/// Throws Error for a size that is no whole number. Grid::validate checks its range.
int axis_size(double size);

} // namespace raydepth::io
