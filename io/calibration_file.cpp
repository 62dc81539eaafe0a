#include "io/calibration_file.hpp"

#include "core/error.hpp"
#include "io/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iterator>

namespace raydepth::io {
namespace {

constexpr std::uintmax_t max_file_bytes = 4 << 20;

struct Row {
    int line;
    Calibration::Point point;
};

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size()) {
        result.append(text, start, at - start).append(to);
    }
    return result.append(text, start);
}

/// The cells of a line that hold anything. A comma separates them only where nothing else does; otherwise it is a
/// decimal comma.
std::vector<std::string> cells_of(std::string_view line) {
    const auto cells_between = [&](std::string_view separators) {
        std::vector<std::string> cells;
        bool quoted = false;
        cells.emplace_back();
        for (const char letter : line) {
            if (letter == '"') {
                quoted = !quoted;
            } else if (!quoted && separators.find(letter) != std::string_view::npos) {
                cells.emplace_back();
            } else {
                cells.back() += letter;
            }
        }
        for (std::string& cell : cells) cell = std::string(trimmed(cell));
        std::erase(cells, "");
        return cells;
    };
    if (line.find_first_of(";|") != std::string_view::npos) return cells_between(";|");
    const std::vector<std::string> words = cells_between(" \t");
    const auto touches_comma = [](const std::string& word) { return word.starts_with(',') || word.ends_with(','); };
    const auto has_numbers = [](const std::string& word) { return std::ranges::count(word, ',') > 1; };
    const bool by_commas =
        words.size() < 2 || std::ranges::any_of(words, touches_comma) || std::ranges::any_of(words, has_numbers);
    return by_commas ? cells_between(",") : words;
}

std::optional<double> number_in(const std::string& cell) {
    return parse_number(replaced(cell, ",", "."));
}

/// "1,000" and "1.000" may each be one or a thousand. A density is never a thousand, but HU often are.
bool may_be_thousands(std::string_view cell) {
    const std::size_t mark = cell.find_first_of(".,");
    const std::size_t first_digit = cell.find_first_not_of("+-");
    return mark != std::string_view::npos && cell.size() == mark + 4 && mark - first_digit <= 2 && mark > first_digit &&
           cell[first_digit] != '0' && cell.find_first_of("eE") == std::string_view::npos;
}

std::vector<Row> rows_of(std::string_view text) {
    std::vector<Row> rows;
    std::optional<Error> doubt;
    bool hu_have_decimals = false;
    int line_number = 0;
    for (const std::string_view whole_line : split(text, "\n")) {
        ++line_number;
        const std::string_view line = trimmed(whole_line.substr(0, whole_line.find_first_of("#%")));
        const std::vector<std::string> cells = cells_of(line);
        if (cells.empty()) continue;
        const std::optional<double> hu = number_in(cells[0]);
        const std::optional<double> density = cells.size() > 1 ? number_in(cells[1]) : std::nullopt;
        // A title or a header may stand above the table. A first row with a slip in it must not pass for one.
        const auto is_wordy = [](const std::string& cell) {
            return std::ranges::count_if(
                       cell, [](unsigned char letter) { return std::isalpha(letter) != 0 || letter > 127; }) >= 2;
        };
        const bool is_heading = cells.size() == 2 ? (!hu && !density) || (!hu && is_wordy(cells[0]))
                                                  : std::ranges::any_of(cells, is_wordy) && !(hu && density);
        if (rows.empty() && is_heading) continue;
        if (!hu || !density || std::ranges::any_of(cells.begin() + 2, cells.end(), [](const std::string& cell) {
                return number_in(cell).has_value();
            })) {
            throw Error("line {} should hold two numbers, HU and density, not '{}'", line_number, line.substr(0, 60));
        }
        if (!may_be_thousands(cells[0])) {
            hu_have_decimals |= cells[0].find_first_of(".,") != std::string::npos;
        } else if (!doubt) {
            doubt = Error("line {}: '{}' may be a decimal or thousands; write HU without a thousands separator",
                          line_number, cells[0]);
        }
        if (*density < 0 || *density > max_density) {
            throw Error("line {}: a density of {:g} is outside 0 to {:g}. HU comes first, then density relative to "
                        "water (1 for water, not 1000)",
                        line_number, *density, max_density);
        }
        rows.push_back({line_number, {*hu, *density}});
    }
    if (doubt && !hu_have_decimals) throw Error(*doubt);
    return rows;
}

} // namespace

Calibration parse_calibration(std::string_view text, std::string name) {
    if (text.find('\0') != std::string_view::npos)
        throw Error("it is not UTF-8 text; save it as CSV or plain text in UTF-8");
    std::string plain(text);
    // A byte-order mark, a minus sign, a no-break space, and the line ends of Windows and old Macs.
    for (const auto& [from, to] :
         {std::pair{"\uFEFF", ""}, {"\u2212", "-"}, {"\u00A0", " "}, {"\r\n", "\n"}, {"\r", "\n"}}) {
        plain = replaced(plain, from, to);
    }
    std::vector<Row> rows = rows_of(plain);
    std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.point.hu; });

    std::vector<Calibration::Point> points;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const Row& row = rows[index];
        if (index == 0 || row.point.hu != points.back().hu) {
            points.push_back(row.point);
        } else if (row.point.density != points.back().density) {
            throw Error("lines {} and {} give two densities for {:g} HU; keep one", rows[index - 1].line, row.line,
                        row.point.hu);
        }
    }
    return {std::move(name), std::move(points)};
}

Calibration read_calibration(const std::string& name_or_path) try {
    if (std::optional<Calibration> built_in = Calibration::built_in(name_or_path)) return *built_in;
    const std::filesystem::path path = name_or_path;
    std::error_code problem;
    const std::uintmax_t bytes = std::filesystem::file_size(path, problem);
    if (problem)
        throw Error("a calibration is a file or one of {} ({})", fmt::join(built_in_calibrations, ", "),
                    problem.message());
    if (bytes > max_file_bytes)
        throw Error("it is over {} MB, which is too large for a calibration table", max_file_bytes >> 20);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Error("it cannot be opened; check its permissions");
    // The folder is left out of the name, which goes into outputs. A file must not pass for a built-in table either.
    const std::string name = printable(path.filename().string());
    return parse_calibration(std::string(std::istreambuf_iterator<char>(file), {}),
                             Calibration::built_in(name) ? "./" + name : name);
} catch (Error& error) {
    error.set_subject(name_or_path);
    throw;
}

} // namespace raydepth::io
