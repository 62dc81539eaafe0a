#include "io/calibration_file.hpp"

#include "core/error.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <iterator>

namespace raydepth::io {
namespace {

struct Row {
    int line;
    std::string hu_text;
    Calibration::Point point;
};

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

/// A spreadsheet's error, such as #N/A, is a missing number and not a comment.
std::string_view without_comment(std::string_view line) {
    const std::size_t mark = line.find_first_of("#%");
    const std::string_view rest = line.substr(std::min(mark, line.size()));
    const bool is_error = std::ranges::any_of(std::array{"#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!"},
                                              [&](const char* error) { return rest.starts_with(error); });
    return trimmed(is_error ? line : line.substr(0, mark));
}

/// A title or a header may stand above the table. A first row with a slip in it must not pass for one.
bool is_heading(const std::vector<std::string>& cells) {
    const auto is_number = [&](std::size_t at) { return at < cells.size() && number_in(cells[at]); };
    const bool ends_in_density =
        cells.back().find('.') != std::string::npos && parse_number(split(cells.back(), ",").back());
    if (!is_number(0) && !is_number(1)) return cells.size() > 2 || !ends_in_density;
    if (cells.size() <= 2 || (is_number(0) && is_number(1))) return false;
    const auto is_word = [](const std::string& cell) {
        return cell.size() > 1 &&
               std::ranges::all_of(cell, [](unsigned char letter) { return std::isalpha(letter) != 0; });
    };
    const bool has_decimal_second = is_number(1) && cells[1].find_first_of(".,") != std::string::npos;
    return std::ranges::count_if(cells, is_word) >= 2 && !has_decimal_second;
}

/// "1,000" and "1.000" may each be one or a thousand. Such an HU is a decimal only if others, which cannot be
/// thousands, have the same mark and three decimals too.
void refuse_thousands(const std::vector<Row>& rows) {
    const auto mark_of = [](const Row& row) {
        return row.hu_text.size() > 4 ? row.hu_text[row.hu_text.size() - 4] : '0';
    };
    const auto is_doubtful = [&](const Row& row) {
        const double size = std::abs(row.point.hu);
        return (mark_of(row) == '.' || mark_of(row) == ',') && size >= 1 && size < 100;
    };
    const auto doubtful = std::ranges::find_if(rows, is_doubtful);
    if (doubtful == rows.end()) return;
    if (std::ranges::any_of(rows,
                            [&](const Row& row) { return mark_of(row) == mark_of(*doubtful) && !is_doubtful(row); }))
        return;
    throw Error("line {}: '{}' may be a decimal or thousands; write HU without a thousands separator", doubtful->line,
                doubtful->hu_text);
}

Row row_of(const std::vector<std::string>& cells, bool hu_is_second, int line_number, std::string_view line) {
    const auto is_number = [](const std::string& cell) { return number_in(cell).has_value(); };
    if (cells.size() < 2 || !is_number(cells[0]) || !is_number(cells[1]) ||
        std::ranges::count_if(cells, is_number) > 2) {
        throw Error("line {} should hold two numbers, HU and density, not '{}'", line_number, line.substr(0, 60));
    }
    const std::string& hu = cells[hu_is_second ? 1 : 0];
    const double density = number_in(cells[hu_is_second ? 0 : 1]).value_or(0);
    if (density < 0 || density > max_density) {
        throw Error("line {}: a density of {:g} is outside 0 to {:g}. HU comes first, then density relative to "
                    "water (1 for water, not 1000)",
                    line_number, density, max_density);
    }
    return {line_number, hu, {number_in(hu).value_or(0), density}};
}

std::vector<Row> rows_of(std::string_view text) {
    std::vector<Row> rows;
    bool hu_is_second = false;
    int line_number = 0;
    for (const std::string_view whole_line : split(text, "\n")) {
        ++line_number;
        const std::string_view line = without_comment(whole_line);
        const std::vector<std::string> cells = cells_of(line);
        if (cells.empty()) continue;
        if (rows.empty() && is_heading(cells)) {
            hu_is_second = cells.size() == 2 && lower_case(cells[1]) == "hu" &&
                           lower_case(cells[0]).find("dens") != std::string::npos;
        } else {
            rows.push_back(row_of(cells, hu_is_second, line_number, line));
        }
    }
    refuse_thousands(rows);
    return rows;
}

} // namespace

Calibration parse_calibration(std::string_view text, std::string name) {
    const std::string plain = plain_text(text);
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
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
        throw Error("a calibration is a file or one of {}, and there is no such file",
                    fmt::join(built_in_calibrations, ", "));
    // The folder is left out of the name, which goes into outputs. A file must not pass for a built-in table either.
    const std::string name = printable(path.filename().string());
    return parse_calibration(read_text(path, 4), Calibration::built_in(name) ? "./" + name : name);
} catch (Error& error) {
    error.set_subject(name_or_path);
    throw;
}

} // namespace raydepth::io
