#include "io/maps/formats.hpp"

#include <nlohmann/json.hpp>
#include <tiffio.h>
#include <unistd.h>

namespace raydepth::io {

void write_tiff(OutputFile& file, const Maps& maps) {
    const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> quiet(TIFFOpenOptionsAlloc());
    TIFFOpenOptionsSetErrorHandlerExtR(
        quiet.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const bool needs_big_tiff = maps.depth_mm.size_bytes() > (std::size_t{3900} << 20);
    const Owned<TIFF, TIFFClose> tiff(
        TIFFFdOpenExt(dup(fileno(file.stream())), "", needs_big_tiff ? "w8" : "w", quiet.get()));
    if (!tiff) file.fail();

    for (std::size_t view = 0; view < maps.shots.size(); ++view) {
        const Shot& shot = maps.shots[view];
        Maps page = maps;
        page.shots = maps.shots.subspan(view, 1);
        nlohmann::json description;
        for (const auto& [key, value] : describe(page)) description[key] = value;
        TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION,
                     description.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace).c_str());
        for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, shot.size.x},
                                         {TIFFTAG_IMAGELENGTH, shot.size.y},
                                         {TIFFTAG_ROWSPERSTRIP, shot.size.y},
                                         {TIFFTAG_SAMPLESPERPIXEL, 1},
                                         {TIFFTAG_BITSPERSAMPLE, 32},
                                         {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                         {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                         {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                         {TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER}}) {
            TIFFSetField(tiff.get(), tag, value);
        }
        for (const int tag : {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION})
            TIFFSetField(tiff.get(), tag, 10 / shot.pixel_mm);

        const std::span pixels = maps.depth_mm.subspan(view * shot.pixel_count(), shot.pixel_count());
        if (TIFFWriteRawStrip(tiff.get(), 0, const_cast<float*>(pixels.data()),
                              static_cast<tmsize_t>(pixels.size_bytes())) < 0 ||
            TIFFWriteDirectory(tiff.get()) == 0) {
            file.fail();
        }
    }
}

} // namespace raydepth::io
