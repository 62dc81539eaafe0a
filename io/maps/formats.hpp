#pragma once

#include "io/maps/maps.hpp"
#include "io/output_file.hpp"

namespace raydepth::io {

/// What a file says about itself, as keys and single lines of text.
std::vector<std::pair<std::string, std::string>> describe(const Maps& maps);

void write_metaimage(OutputFile& file, const Maps& maps);
void write_nrrd(OutputFile& file, const Maps& maps);
void write_nifti(OutputFile& file, const Maps& maps);
void write_gzipped_nifti(OutputFile& file, const Maps& maps);
void write_npy(OutputFile& file, const Maps& maps);
void write_tiff(OutputFile& file, const Maps& maps);

/// Of one map.
void write_picture(OutputFile& file, const Maps& maps);

} // namespace raydepth::io
