#include "io/text_header.hpp"

#include "core/error.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

namespace raydepth::io {
namespace {

constexpr std::uint64_t max_header_bytes = 16 << 20;

std::string plain_key(std::string_view key) {
    std::string plain = lower_case(trimmed(key));
    std::erase(plain, ' ');
    return plain;
}

} // namespace

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words = split(text, " \t,()\"");
    std::erase(words, "");
    return words;
}

double mm_per(std::string_view unit) {
    for (const auto& [name, mm] : {std::pair{"", 1.0},
                                   {"?", 1},
                                   {"mm", 1},
                                   {"millimeter", 1},
                                   {"millimeters", 1},
                                   {"cm", 10},
                                   {"m", 1000},
                                   {"um", 0.001},
                                   {"µm", 0.001},
                                   {"micron", 0.001},
                                   {"microns", 0.001}}) {
        if (lower_case(unit) == name) return mm;
    }
    throw Error("its lengths are in '{}'; use mm, cm, m or um", unit);
}

int axis_size(double size) {
    if (size != std::floor(size)) throw Error("its header gives a size of {:g} voxels", size);
    return static_cast<int>(std::clamp(size, -1e9, 1e9));
}

TextHeader::TextHeader(const std::filesystem::path& path) : folder_(path.parent_path()), file_(path, std::ios::binary) {
    if (!file_) throw Error("it cannot be opened; check its permissions");
}

std::optional<std::string> TextHeader::next_line() {
    std::string line;
    for (char letter = 0; letter != '\n' && file_.get(letter); line += letter) {
        if (letter == 0 || ++offset_ > max_header_bytes)
            throw Error("its header is not text: it is damaged, or not the format that its name says");
    }
    if (line.empty()) return std::nullopt;
    if (offset_ == line.size() && line.starts_with("\uFEFF")) line.erase(0, 3);
    return std::string(trimmed(line));
}

void TextHeader::set(std::string_view key, std::string_view value) {
    fields_[plain_key(key)] = trimmed(value);
}

std::string TextHeader::text(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
        if (const auto found = fields_.find(plain_key(key)); found != fields_.end()) return found->second;
    }
    return {};
}

std::vector<double> TextHeader::numbers(std::initializer_list<const char*> keys, std::size_t count) const {
    const std::string value = text(keys);
    const std::vector<std::string_view> words = words_of(value);
    std::vector<double> numbers;
    for (const std::string_view word : words) {
        if (const std::optional<double> number = parse_number(word)) numbers.push_back(*number);
    }
    if (!value.empty() && (words.size() != count || numbers.size() != count)) {
        throw Error("its header's {} is '{}', which is not {} number{}", *keys.begin(), value.substr(0, 80), count,
                    count == 1 ? "" : "s");
    }
    return numbers;
}

std::int64_t TextHeader::whole(const char* key, std::optional<std::int64_t> otherwise) const {
    const std::vector<double> value = numbers({key}, 1);
    if (value.empty() && otherwise) return *otherwise;
    if (value.empty()) throw Error("its header has no {}: it is cut short, or not the format that its name says", key);
    if (value[0] < -1 || value[0] > 1e15 || value[0] != std::floor(value[0]))
        throw Error("its header's {} cannot be {:g}", key, value[0]);
    return static_cast<std::int64_t>(value[0]);
}

std::vector<std::filesystem::path> TextHeader::data_files(const std::string& value) {
    if (value.size() > 1000) throw Error("its header names a data file of {} letters", value.size());
    std::vector<std::filesystem::path> files;
    std::smatch parts;
    if (value == "LIST" || value.starts_with("LIST ")) {
        while (const std::optional<std::string> line = next_line()) {
            if (!line->empty() && files.size() <= max_voxels_per_axis) files.push_back(folder_ / *line);
        }
    } else if (std::regex_match(
                   value, parts,
                   std::regex(R"((.*)%0?(\d?)[di](\S*) +(\d{1,6}) +(\d{1,6})(?: +(-?[1-9]\d{0,5}))?(?: +\d)?)"))) {
        // The pattern is taken apart, never handed to printf.
        const int first = std::stoi(parts[4]), step = parts[6].matched ? std::stoi(parts[6]) : 1;
        const int count = std::min((std::stoi(parts[5]) - first) / step + 1, max_voxels_per_axis + 1);
        for (int index = 0; index < count; ++index) {
            files.push_back(folder_ / fmt::format("{}{:0{}}{}", parts.str(1), first + index * step,
                                                  std::stoi("0" + parts.str(2)), parts.str(3)));
        }
    } else {
        files.push_back(folder_ / value);
    }
    for (const std::filesystem::path& file : files) {
        if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) {
            throw Error("its voxels should be in {}, which is not there; keep the two together", file.string());
        }
    }
    return files;
}

} // namespace raydepth::io
