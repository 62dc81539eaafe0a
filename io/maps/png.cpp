#include "io/maps/png.hpp"

#include <png.h>

#include <csetjmp>

namespace raydepth::io {
namespace {

struct PngWriter {
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp failed, const char*) { png_longjmp(failed, 1); }, nullptr);
    png_infop info = png_create_info_struct(png);

    PngWriter() = default;
    PngWriter(const PngWriter&) = delete;
    PngWriter& operator=(const PngWriter&) = delete;
    ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

/// libpng reports errors by jumping back here, so this function holds nothing that has a destructor.
bool encode(const PngWriter& writer, std::FILE* stream, const Picture& picture, const std::vector<png_text>& texts) {
    if (setjmp(png_jmpbuf(writer.png)) != 0) return false; // NOLINT(modernize-avoid-setjmp-longjmp)
    png_init_io(writer.png, stream);
    png_set_IHDR(writer.png, writer.info, picture.size.x, picture.size.y, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(writer.png, writer.info, texts.data(), static_cast<int>(texts.size()));
    // Several times faster than the defaults, for a somewhat larger file.
    png_set_filter(writer.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_level(writer.png, 2);
    png_write_info(writer.png, writer.info);
    for (std::size_t row = 0; row < picture.pixels.size(); row += picture.size.x)
        png_write_row(writer.png, &picture.pixels[row].x);
    png_write_end(writer.png, nullptr);
    return true;
}

} // namespace

void write_png(OutputFile& file, const Picture& picture, std::vector<std::pair<std::string, std::string>> fields) {
    std::vector<png_text> texts;
    texts.reserve(fields.size());
    for (auto& [key, value] : fields)
        texts.push_back({.compression = PNG_ITXT_COMPRESSION_NONE, .key = key.data(), .text = value.data()});
    const PngWriter writer;
    if (writer.info == nullptr || !encode(writer, file.stream(), picture, texts)) file.fail();
}

} // namespace raydepth::io
