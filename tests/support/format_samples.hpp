#pragma once

#include "tests/support/volumes.hpp"

#include <nifti1.h>
#include <zlib.h>

#include <algorithm>
#include <string>

namespace raydepth::test {

/// The voxels of `volume` as a file would hold them: (HU + `offset`) x `scale`.
template <class T>
std::string voxel_bytes(const Volume& volume, bool big_endian = false, double offset = 0, double scale = 1) {
    std::string bytes;
    for (const float hu : voxels_of(volume)) {
        const auto value = static_cast<T>((hu + offset) * scale);
        std::string one(reinterpret_cast<const char*>(&value), sizeof(T));
        if (big_endian) std::ranges::reverse(one);
        bytes += one;
    }
    return bytes;
}

inline std::string deflated(std::string bytes, bool as_gzip) {
    std::string packed(bytes.size() + 1000, 0);
    z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                    .avail_in = static_cast<uInt>(bytes.size()),
                    .next_out = reinterpret_cast<Bytef*>(packed.data()),
                    .avail_out = static_cast<uInt>(packed.size())};
    deflateInit2(&stream, 6, Z_DEFLATED, as_gzip ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return packed.substr(0, stream.total_out);
}

// Each of these headers describes sample_grid(), which is turned, flipped and anisotropic, with int16 voxels.

inline Grid sample_grid() {
    return {.size = {12, 10, 6}, .steps_mm = {{0, 2, 0}, {-3, 0, 0}, {0, 0, -2.5}}, .origin_mm = {-11, 20.5, 100}};
}

inline constexpr const char* metaimage_header =
    "ObjectType = Image\nNDims = 3\nTransformMatrix = 0 1 0 -1 0 0 0 0 -1\nOffset = -11 20.5 100\n"
    "ElementSpacing = 2 3 2.5\nDimSize = 12 10 6\nElementType = MET_SHORT\n";
inline constexpr const char* nrrd_header =
    "NRRD0004\n# A comment: sizes: 1\ntype: short\ndimension: 3\nspace: left-posterior-superior\nsizes: 12 10 6\n"
    "space directions: (0,2,0) (-3, 0, 0) (0,0,-2.5)\nspace origin: (-11,20.5,100)\nendian: little\n"
    "encoding: raw\nsizes:=a key of the user's\n";

inline nifti_1_header nifti_header() {
    return {.sizeof_hdr = 348,
            .dim = {3, 12, 10, 6},
            .datatype = DT_INT16,
            .bitpix = 16,
            .pixdim = {-1, 2, 3, 2.5},
            .vox_offset = 352,
            .sform_code = 1,
            .quatern_d = -0.70710678F,
            .qoffset_x = 11,
            .qoffset_y = -20.5,
            .qoffset_z = 100,
            .srow_x = {0, 3, 0, 11},
            .srow_y = {-2, 0, 0, -20.5},
            .srow_z = {0, 0, -2.5, 100},
            .magic = "n+1"};
}

inline std::string nifti_file(const nifti_1_header& header, const std::string& voxels) {
    return std::string(reinterpret_cast<const char*>(&header), sizeof(header)) + std::string(4, 0) + voxels;
}

} // namespace raydepth::test
