// The formats that are a short header and then the floats. The image plane's centre is at (0, 0).

#include "io/maps/formats.hpp"

#include <fmt/ranges.h>
#include <nifti1_io.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>

namespace raydepth::io {
namespace {

/// One map has two axes, and a stack three.
struct Axes {
    std::vector<std::size_t> sizes;
    std::vector<double> spacings;
    std::vector<double> origin;

    explicit Axes(const Maps& maps) {
        const Shot& shot = maps.shots.front();
        for (int axis = 0; axis < 2; ++axis)
            add(shot.size[axis], shot.pixel_mm, -shot.pixel_mm * (shot.size[axis] - 1) / 2);
        if (maps.shots.size() > 1) add(maps.shots.size(), 1, 0);
    }

    void add(std::size_t size, double spacing, double first) {
        sizes.push_back(size);
        spacings.push_back(spacing);
        origin.push_back(first);
    }
};

std::string nifti_header(const Maps& maps) {
    // The description goes in a comment extension, whose length is a multiple of 16.
    std::string comment;
    for (const auto& [key, value] : describe(maps)) comment += fmt::format("{}: {}\n", key, value);
    comment.resize(((comment.size() + 8) / 16 + 1) * 16 - 8);
    const std::array<std::int32_t, 3> extension{1, static_cast<std::int32_t>(comment.size() + 8), NIFTI_ECODE_COMMENT};

    const Axes axes(maps);
    nifti_1_header header{};
    header.sizeof_hdr = sizeof(header);
    std::ranges::fill(header.dim, 1);
    std::ranges::fill(header.pixdim, 1);
    header.dim[0] = static_cast<short>(axes.sizes.size());
    for (std::size_t axis = 0; axis < axes.sizes.size(); ++axis) {
        header.dim[axis + 1] = static_cast<short>(axes.sizes[axis]);
        header.pixdim[axis + 1] = static_cast<float>(axes.spacings[axis]);
    }
    header.datatype = DT_FLOAT32;
    header.bitpix = 32;
    header.vox_offset = static_cast<float>(sizeof(header) + sizeof(extension) + comment.size());
    header.scl_slope = 1;
    header.xyzt_units = NIFTI_UNITS_MM;
    // Half a turn about z takes the other formats' LPS to NIfTI's RAS.
    header.qform_code = NIFTI_XFORM_SCANNER_ANAT;
    header.quatern_d = 1;
    header.qoffset_x = static_cast<float>(-axes.origin[0]);
    header.qoffset_y = static_cast<float>(-axes.origin[1]);
    fmt::format_to_n(header.descrip, sizeof(header.descrip) - 1, "raydepth, {}, {}", maps.units(), maps.calibration);
    std::ranges::copy(std::string_view("n+1"), header.magic);
    return std::string(reinterpret_cast<const char*>(&header), sizeof(header)) +
           std::string(reinterpret_cast<const char*>(extension.data()), sizeof(extension)) + comment;
}

void write_after(OutputFile& file, const std::string& header, const Maps& maps) {
    file.write(header);
    file.write(std::as_bytes(maps.depth_mm));
}

} // namespace

void write_metaimage(OutputFile& file, const Maps& maps) {
    const Axes axes(maps);
    std::string header = fmt::format(
        "ObjectType = Image\nNDims = {}\nBinaryData = True\nBinaryDataByteOrderMSB = False\n"
        "CompressedData = False\nOffset = {}\nElementSpacing = {}\nDimSize = {}\n",
        axes.sizes.size(), fmt::join(axes.origin, " "), fmt::join(axes.spacings, " "), fmt::join(axes.sizes, " "));
    for (const auto& [key, value] : describe(maps)) header += fmt::format("{} = {}\n", key, value);
    write_after(file, header + "ElementType = MET_FLOAT\nElementDataFile = LOCAL\n", maps);
}

void write_nrrd(OutputFile& file, const Maps& maps) {
    const Axes axes(maps);
    const std::size_t count = axes.sizes.size();
    std::string header =
        fmt::format("NRRD0004\ntype: float\ndimension: {0}\nspace dimension: {0}\nsizes: {1}\nspace directions:", count,
                    fmt::join(axes.sizes, " "));
    for (std::size_t axis = 0; axis < count; ++axis) {
        std::vector<double> step(count);
        step[axis] = axes.spacings[axis];
        header += fmt::format(" ({})", fmt::join(step, ","));
    }
    header += fmt::format("\nspace origin: ({})\nendian: little\nencoding: raw\n", fmt::join(axes.origin, ","));
    for (const auto& [key, value] : describe(maps)) header += fmt::format("{}:={}\n", key, value);
    write_after(file, header + "\n", maps);
}

void write_nifti(OutputFile& file, const Maps& maps) {
    write_after(file, nifti_header(maps), maps);
}

void write_gzipped_nifti(OutputFile& file, const Maps& maps) {
    // Noisy floats barely compress, so the fastest level is as good as any.
    Owned<gzFile_s, gzclose> gzipped(gzdopen(dup(fileno(file.stream())), "wb1"));
    const std::string header = nifti_header(maps);
    if (!gzipped || gzfwrite(header.data(), header.size(), 1, gzipped.get()) != 1 ||
        gzfwrite(maps.depth_mm.data(), maps.depth_mm.size_bytes(), 1, gzipped.get()) != 1 ||
        gzclose(gzipped.release()) != Z_OK) {
        file.fail();
    }
}

void write_npy(OutputFile& file, const Maps& maps) {
    std::vector<std::size_t> shape = Axes(maps).sizes;
    std::ranges::reverse(shape);
    // Version 1.0, then the dictionary's length, which brings the whole header to 128 bytes.
    const std::string dictionary =
        fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", fmt::join(shape, ", "));
    write_after(file, std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:<117}\n", dictionary), maps);
}

} // namespace raydepth::io
