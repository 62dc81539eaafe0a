#include "io/text.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace raydepth::io {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find_first_of(separators);
        parts.push_back(text.substr(0, end));
    }
    return parts;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

bool has_extension(const std::filesystem::path& path, std::string_view lower_case_ending) {
    return lower_case(path.filename().string()).ends_with(lower_case_ending);
}

std::filesystem::path typed_path(const std::string& text) {
    const char* home = std::getenv("HOME");
    return text.starts_with("~/") && home != nullptr ? home + text.substr(1) : text;
}

std::string leaf_name(const std::filesystem::path& path) {
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    return printable((whole.has_filename() ? whole : whole.parent_path()).filename().string());
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
    if (status != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view separators,
                                  std::string_view what, std::string_view example) {
    const std::vector<std::string_view> parts = split(text, separators);
    std::vector<double> numbers;
    for (const std::string_view part : parts) {
        if (const std::optional<double> number = parse_number(part)) numbers.push_back(*number);
    }
    if (parts.size() != count || numbers.size() != count) {
        throw UsageError("{} should look like {}, not '{}'", what, example, text);
    }
    return numbers;
}

std::vector<int> parse_sizes(std::string_view text, std::size_t count, std::string_view what,
                             std::string_view example) {
    std::vector<int> sizes;
    for (const double number : parse_numbers(text, count, "xX,", what, example)) {
        if (number < 1 || number != std::floor(number)) {
            throw UsageError("{} needs whole numbers from 1 up, like {}, not '{}'", what, example, text);
        }
        if (number > 1e9) throw UsageError("{} of '{}' is far too large", what, text);
        sizes.push_back(static_cast<int>(number));
    }
    return sizes;
}

std::string printable(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(safe, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, '?');
    // Terminals obey the controls from U+0080 to U+009F too.
    for (std::size_t at = safe.find('\xC2'); at < safe.size(); at = safe.find('\xC2', at + 1)) {
        if ((static_cast<unsigned char>(safe[at + 1]) & 0xE0U) == 0x80) safe.replace(at, 2, "?");
    }
    return safe;
}

std::string csv_cell(std::string_view text) {
    std::string cell = trimmed(text).find_first_of("=+-@") == 0 ? "'" : "";
    for (const char letter : printable(text)) cell.append(letter == '"' ? 2 : 1, letter);
    return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

std::string shell_quoted(std::string_view text) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("-_./:,+").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    std::string quoted = "'";
    for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

} // namespace raydepth::io
