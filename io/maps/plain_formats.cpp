// The formats that are a short header and then the floats.

#include "core/error.hpp"
#include "io/maps/formats.hpp"

#include <fmt/ranges.h>
#include <glm/geometric.hpp>
#include <nifti1_io.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <zlib.h>

#include <algorithm>

namespace raydepth::io {
namespace {

/// As many of a vector's parts as the raster has axes.
template <class Vector>
std::string listed(const Raster& raster, const Vector& vector, std::string_view between = " ") {
    const Vector tidy = vector + Vector(0); // Turns -0 into 0.
    return fmt::format("{}", fmt::join(std::span(&tidy[0], raster.axes), between));
}

void place_in_nifti(const Grid& grid, nifti_1_header& header) {
    mat44 to_ras{};
    for (int row = 0; row < 3; ++row) {
        const double sign = row < 2 ? -1 : 1; // From LPS.
        for (int axis = 0; axis < 3; ++axis) to_ras.m[row][axis] = static_cast<float>(sign * grid.steps_mm[axis][row]);
        to_ras.m[row][3] = static_cast<float>(sign * grid.origin_mm[row]);
        std::ranges::copy(to_ras.m[row], std::array{header.srow_x, header.srow_y, header.srow_z}.at(row));
    }
    nifti_mat44_to_quatern(to_ras, &header.quatern_b, &header.quatern_c, &header.quatern_d, &header.qoffset_x,
                           &header.qoffset_y, &header.qoffset_z, &header.pixdim[1], &header.pixdim[2],
                           &header.pixdim[3], &header.pixdim[0]);
    header.qform_code = header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
}

std::string nifti_header(const Raster& raster) {
    // The description goes in a comment extension, whose length is a multiple of 16.
    std::string comment;
    for (const auto& [key, value] : raster.fields) comment += fmt::format("{}: {}\n", key, value);
    comment.resize(((comment.size() + 8) / 16 + 1) * 16 - 8);
    const std::array<std::int32_t, 3> extension{1, static_cast<std::int32_t>(comment.size() + 8), NIFTI_ECODE_COMMENT};

    nifti_1_header header{};
    header.sizeof_hdr = sizeof(header);
    std::ranges::fill(header.dim, 1);
    std::ranges::fill(header.pixdim, 1);
    header.dim[0] = static_cast<short>(raster.axes);
    for (int axis = 0; axis < 3; ++axis) header.dim[axis + 1] = static_cast<short>(raster.grid.size[axis]);
    header.datatype = DT_FLOAT32;
    header.bitpix = 32;
    header.vox_offset = static_cast<float>(sizeof(header) + sizeof(extension) + comment.size());
    header.scl_slope = 1;
    header.xyzt_units = NIFTI_UNITS_MM;
    place_in_nifti(raster.grid, header);
    raster.summary.copy(header.descrip, sizeof(header.descrip) - 1);
    std::ranges::copy(std::string_view("n+1"), header.magic);
    return std::string(reinterpret_cast<const char*>(&header), sizeof(header)) +
           std::string(reinterpret_cast<const char*>(extension.data()), sizeof(extension)) + comment;
}

void write_after(OutputFile& file, const std::string& header, const Raster& raster) {
    file.write(header);
    file.write(std::as_bytes(raster.values));
}

/// One member of a gzip file, which may hold any number in a row.
std::string gzipped(std::span<const std::byte> bytes) {
    constexpr int gzip_window = 16 + MAX_WBITS, memory_level = 8;
    z_stream stream{};
    // Noisy floats hardly repeat, so searching for matches would gain little.
    if (deflateInit2(&stream, 1, Z_DEFLATED, gzip_window, memory_level, Z_RLE) != Z_OK) throw std::bad_alloc();
    const Owned<z_stream, deflateEnd> ending(&stream);
    std::string member(deflateBound(&stream, bytes.size()), 0);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(bytes.data()));
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<Bytef*>(member.data());
    stream.avail_out = member.size();
    if (deflate(&stream, Z_FINISH) != Z_STREAM_END) throw Error("the data could not be compressed");
    member.resize(stream.total_out);
    return member;
}

} // namespace

void write_metaimage(OutputFile& file, const Raster& raster) {
    const Grid& grid = raster.grid;
    std::string header =
        fmt::format("ObjectType = Image\nNDims = {}\nBinaryData = True\nBinaryDataByteOrderMSB = False\n"
                    "CompressedData = False\n",
                    raster.axes);
    if (raster.is_in_patient) {
        const auto direction = [&](int axis) { return listed(raster, glm::normalize(grid.steps_mm[axis])); };
        header += fmt::format("TransformMatrix = {} {} {}\n", direction(0), direction(1), direction(2));
    }
    header += fmt::format("Offset = {}\nElementSpacing = {}\nDimSize = {}\n", listed(raster, grid.origin_mm),
                          listed(raster, grid.spacing_mm()), listed(raster, grid.size));
    for (const auto& [key, value] : raster.fields) header += fmt::format("{} = {}\n", key, value);
    write_after(file, header + "ElementType = MET_FLOAT\nElementDataFile = LOCAL\n", raster);
}

void write_nrrd(OutputFile& file, const Raster& raster) {
    std::string header =
        fmt::format("NRRD0004\ntype: float\ndimension: {}\n{}\nsizes: {}\nspace directions:", raster.axes,
                    raster.is_in_patient ? "space: left-posterior-superior\nkinds: domain domain domain"
                                         : fmt::format("space dimension: {}", raster.axes),
                    listed(raster, raster.grid.size));
    for (int axis = 0; axis < raster.axes; ++axis)
        header += fmt::format(" ({})", listed(raster, raster.grid.steps_mm[axis], ","));
    header += fmt::format("\nspace origin: ({})\nendian: little\nencoding: raw\n",
                          listed(raster, raster.grid.origin_mm, ","));
    for (const auto& [key, value] : raster.fields) header += fmt::format("{}:={}\n", key, value);
    write_after(file, header + "\n", raster);
}

void write_nifti(OutputFile& file, const Raster& raster) {
    write_after(file, nifti_header(raster), raster);
}

void write_gzipped_nifti(OutputFile& file, const Raster& raster) {
    using Bytes = std::span<const std::byte>;
    constexpr std::size_t member_bytes = 1 << 22;
    const std::string header = nifti_header(raster);
    file.write(gzipped(std::as_bytes(std::span(header))));
    Bytes left = std::as_bytes(raster.values);
    const auto next_part = [&](tbb::flow_control& flow) {
        if (left.empty()) flow.stop();
        const Bytes part = left.first(std::min(member_bytes, left.size()));
        left = left.subspan(part.size());
        return part;
    };
    tbb::parallel_pipeline(
        2 * tbb::info::default_concurrency(),
        tbb::make_filter<void, Bytes>(tbb::filter_mode::serial_in_order, next_part) &
            tbb::make_filter<Bytes, std::string>(tbb::filter_mode::parallel, &gzipped) &
            tbb::make_filter<std::string, void>(tbb::filter_mode::serial_in_order,
                                                [&](const std::string& member) { file.write(member); }));
}

void write_npy(OutputFile& file, const Raster& raster) {
    const glm::ivec3 size = raster.grid.size;
    // Version 1.0, then the dictionary's length, which brings the whole header to 128 bytes.
    const std::string dictionary = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}{}, {}), }}",
                                               raster.axes == 3 ? fmt::format("{}, ", size.z) : "", size.y, size.x);
    write_after(file, std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:<117}\n", dictionary), raster);
}

} // namespace raydepth::io
