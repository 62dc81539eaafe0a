#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raydepth::io {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Whether the file's name ends so, in any case.
bool has_extension(const std::filesystem::path& path, std::string_view lower_case_ending);

/// What a user typed outside a shell, with a leading ~/ as their home.
std::filesystem::path typed_path(const std::string& text);

/// The last part of a path, fit to be shown.
std::string leaf_name(const std::filesystem::path& path);

/// The finite number that all of `text` spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// Exactly `count` numbers, as in "1.5,2,-3". Throws UsageError, naming `what` and showing `example`, for anything
/// else.
std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view separators,
                                  std::string_view what, std::string_view example);

/// Exactly `count` whole numbers from 1 up, as in "512x512x284".
std::vector<int> parse_sizes(std::string_view text, std::size_t count, std::string_view what, std::string_view example);

/// `text` with control characters replaced, so that it can neither steer a terminal nor break a header's lines.
std::string printable(std::string_view text);

/// `text` as one cell of a CSV file, which no spreadsheet takes for a formula.
std::string csv_cell(std::string_view text);

/// `text` as one word of a shell command.
std::string shell_quoted(std::string_view text);

} // namespace raydepth::io
