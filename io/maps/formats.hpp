#pragma once

#include "io/maps/maps.hpp"
#include "io/maps/png.hpp"
#include "io/output_file.hpp"

namespace raydepth::io {

/// What a file says about itself, as keys and single lines of text.
using Fields = std::vector<std::pair<std::string, std::string>>;

/// Floats on a grid, x fastest.
struct Raster {
    std::span<const float> values;
    Grid grid;
    int axes;           ///< 2 for one map.
    bool is_in_patient; ///< Otherwise it is a map or a stack, with the image plane's centre at (0, 0).
    std::string summary;
    Fields fields;
    std::function<Fields(int)> page_fields; ///< If set, each plane has fields of its own in a format with pages.
};

void write_metaimage(OutputFile& file, const Raster& raster);
void write_nrrd(OutputFile& file, const Raster& raster);
void write_nifti(OutputFile& file, const Raster& raster);
void write_gzipped_nifti(OutputFile& file, const Raster& raster);
void write_npy(OutputFile& file, const Raster& raster);
void write_tiff(OutputFile& file, const Raster& raster);

/// Of one map.
Picture paint_map(const Maps& maps);
Picture paint_marks(glm::ivec2 size, const Annotations& marks);

} // namespace raydepth::io
