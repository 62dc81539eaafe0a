#pragma once

#include "io/dicom/header.hpp"

#include <cstdint>
#include <span>

namespace raydepth::io::dicom {

// Each fills `pixels` with one frame as an uncompressed file would hold it, or throws Error.

/// CharLS 2 is faster than the copy of version 1 inside DCMTK.
void decode_jpeg_ls(std::span<const std::uint8_t> stream, const PixelFormat& format, std::span<std::uint8_t> pixels);

/// High-throughput JPEG 2000 too. DCMTK has neither.
void decode_jpeg_2000(std::span<const std::uint8_t> stream, const PixelFormat& format, std::span<std::uint8_t> pixels);

} // namespace raydepth::io::dicom
