// ITK's own NIfTI reader accepts truncated files and sets a sheared sform aside, so this uses only the header layout
// and quaternion arithmetic of its nifti library.

#include "io/nifti.hpp"

#include "core/error.hpp"
#include "io/byte_stream.hpp"
#include "io/stored_voxels.hpp"
#include "io/text.hpp"

#include <nifti1_io.h>

#include <cmath>
#include <string_view>

namespace raydepth::io {
namespace {

ScalarType scalar_type(const nifti_1_header& header) {
    switch (header.datatype) {
    case DT_UINT8: return ScalarType::uint8;
    case DT_INT8: return ScalarType::int8;
    case DT_UINT16: return ScalarType::uint16;
    case DT_INT16: return ScalarType::int16;
    case DT_UINT32: return ScalarType::uint32;
    case DT_INT32: return ScalarType::int32;
    case DT_UINT64: return ScalarType::uint64;
    case DT_INT64: return ScalarType::int64;
    case DT_FLOAT32: return ScalarType::float32;
    case DT_FLOAT64: return ScalarType::float64;
    default: throw Error("its voxels are {}, and a CT has one number a voxel", nifti_datatype_string(header.datatype));
    }
}

double mm_per_unit(const nifti_1_header& header) {
    if (XYZT_TO_SPACE(header.xyzt_units) == NIFTI_UNITS_METER) return 1000;
    return XYZT_TO_SPACE(header.xyzt_units) == NIFTI_UNITS_MICRON ? 0.001 : 1;
}

/// Rows of the map from voxel index to RAS: the sform if there is one, as it alone can hold a shear, else the qform.
mat44 ras_from_index(const nifti_1_header& header) {
    const auto spacing = [&](int axis) {
        return axis <= header.dim[0] || header.pixdim[axis] != 0 ? std::abs(header.pixdim[axis]) : 1;
    };
    mat44 map{};
    if (header.sform_code > 0) {
        std::ranges::copy(header.srow_x, map.m[0]);
        std::ranges::copy(header.srow_y, map.m[1]);
        std::ranges::copy(header.srow_z, map.m[2]);
        return map;
    }
    // The library would put 1 in place of a missing spacing, so it gives directions alone.
    if (header.qform_code > 0) {
        map = nifti_quatern_to_mat44(header.quatern_b, header.quatern_c, header.quatern_d, header.qoffset_x,
                                     header.qoffset_y, header.qoffset_z, 1, 1, 1, header.pixdim[0]);
    } else {
        map.m[0][0] = map.m[1][1] = map.m[2][2] = 1;
    }
    for (int row = 0; row < 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) map.m[row][axis] *= spacing(axis + 1);
    }
    return map;
}

Grid grid_of(const nifti_1_header& header) {
    const int axes = header.dim[0];
    if (axes < 2 || axes > 7) throw Error("its header gives {} axes, and a CT has 3", axes);
    for (int axis = 4; axis <= axes; ++axis) require_single_volume(std::max<int>(header.dim[axis], 1), axis - 1);
    Grid grid{.size = {header.dim[1], header.dim[2], axes > 2 ? header.dim[3] : 1}};
    const mat44 map = ras_from_index(header);
    for (int row = 0; row < 3; ++row) {
        const double to_lps_mm = (row < 2 ? -1 : 1) * mm_per_unit(header);
        for (int axis = 0; axis < 3; ++axis) grid.steps_mm[axis][row] = to_lps_mm * map.m[row][axis];
        grid.origin_mm[row] = to_lps_mm * map.m[row][3];
    }
    return grid;
}

} // namespace

Volume read_nifti(const Input& input, Progress& progress) {
    const std::filesystem::path path = input.location;
    const bool gzipped = has_extension(path, ".gz");
    nifti_1_header header{};
    ByteStream(path, 0, gzipped).read(std::as_writable_bytes(std::span(&header, 1)));
    const bool big_endian = header.sizeof_hdr != sizeof(header);
    if (big_endian) swap_nifti_header(&header, 1);
    if (header.sizeof_hdr != sizeof(header) || std::string_view(header.magic, 3) != "n+1") {
        throw Error("it is not a NIfTI-1 file, whatever its name says");
    }

    const Grid grid = grid_of(header);
    Encoding encoding{.type = scalar_type(header), .big_endian = big_endian};
    if (std::isfinite(header.scl_slope) && header.scl_slope != 0) {
        if (!std::isfinite(header.scl_inter))
            throw Error("its header has a scaling slope, and an intercept that is not a number");
        encoding.rescale = {header.scl_slope, header.scl_inter};
    }
    const bool plausible_offset = header.vox_offset >= 0 && header.vox_offset < 1e9F;
    if (!plausible_offset)
        throw Error("its header puts the voxels at byte {}, which cannot be right", header.vox_offset);
    // The standard reads any smaller offset as the end of the header and its extension flag.
    const auto offset = std::max<std::uint64_t>(static_cast<std::uint64_t>(header.vox_offset), sizeof(header) + 4);
    const StoredVoxels stored{
        .grid = grid, .encoding = encoding, .files = {path}, .compressed = gzipped, .skipped = offset};
    Volume volume = read_stored(stored, {input.rescale}, progress);
    volume.format = "NIfTI";
    if (header.sform_code <= 0 && header.qform_code <= 0) {
        volume.notes.emplace_back("the file gives no orientation, so its axes are taken to run right, forward and up");
    }
    return volume;
}

} // namespace raydepth::io
