#include "io/text_file.hpp"

#include "core/error.hpp"
#include "io/text.hpp"

#include <fstream>

namespace raydepth::io {

std::string read_text(const std::filesystem::path& path, unsigned most_megabytes) {
    std::error_code problem;
    const std::uintmax_t bytes = std::filesystem::file_size(path, problem);
    if (problem) throw Error("it cannot be read: {}", problem.message());
    if (bytes > std::uintmax_t{most_megabytes} << 20)
        throw Error("it is over {} MB, which is too large for its purpose", most_megabytes);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Error("it cannot be opened; check its permissions");
    return {std::istreambuf_iterator<char>(file), {}};
}

std::string plain_text(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) throw Error("it is not UTF-8 text; save it as plain text in UTF-8");
    std::string plain(text);
    for (const auto& [from, to] :
         {std::pair{"\uFEFF", ""}, {"\u2212", "-"}, {"\u00A0", " "}, {"\r\n", "\n"}, {"\r", "\n"}})
        plain = replaced(plain, from, to);
    return plain;
}

} // namespace raydepth::io
