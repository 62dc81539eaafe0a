#include "io/maps/formats.hpp"

#include <nlohmann/json.hpp>
#include <tiffio.h>
#include <unistd.h>

namespace raydepth::io {

void write_tiff(OutputFile& file, const Raster& raster) {
    const Owned<TIFFOpenOptions, TIFFOpenOptionsFree> quiet(TIFFOpenOptionsAlloc());
    TIFFOpenOptionsSetErrorHandlerExtR(
        quiet.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const bool needs_big_tiff = raster.values.size_bytes() > (std::size_t{3900} << 20);
    const Owned<TIFF, TIFFClose> tiff(
        TIFFFdOpenExt(dup(fileno(file.stream())), "", needs_big_tiff ? "w8" : "w", quiet.get()));
    if (!tiff) file.fail();

    const Grid& grid = raster.grid;
    for (int page = 0; page < grid.size.z; ++page) {
        nlohmann::json description;
        for (const auto& [key, value] : raster.page_fields ? raster.page_fields(page) : raster.fields)
            description[key] = value;
        TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION,
                     description.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace).c_str());
        for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, grid.size.x},
                                         {TIFFTAG_IMAGELENGTH, grid.size.y},
                                         {TIFFTAG_ROWSPERSTRIP, grid.size.y},
                                         {TIFFTAG_SAMPLESPERPIXEL, 1},
                                         {TIFFTAG_BITSPERSAMPLE, 32},
                                         {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                         {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                         {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                                         {TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER}}) {
            TIFFSetField(tiff.get(), tag, value);
        }
        TIFFSetField(tiff.get(), TIFFTAG_XRESOLUTION, 10 / grid.spacing_mm().x);
        TIFFSetField(tiff.get(), TIFFTAG_YRESOLUTION, 10 / grid.spacing_mm().y);

        const std::span pixels = raster.values.subspan(page * grid.slice_voxels(), grid.slice_voxels());
        if (TIFFWriteRawStrip(tiff.get(), 0, const_cast<float*>(pixels.data()),
                              static_cast<tmsize_t>(pixels.size_bytes())) < 0 ||
            TIFFWriteDirectory(tiff.get()) == 0) {
            file.fail();
        }
    }
}

} // namespace raydepth::io
