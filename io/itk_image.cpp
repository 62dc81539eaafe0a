#include "io/itk_image.hpp"

#include "core/error.hpp"
#include "io/scalars.hpp"
#include "io/text.hpp"

#include <itkMetaImageIO.h>
#include <itkNrrdImageIO.h>

#include <algorithm>

namespace raydepth::io {
namespace {

ScalarType scalar_type(const itk::ImageIOBase& file) {
    if (file.GetNumberOfComponents() != 1) {
        throw Error("it has {} numbers a voxel, and a CT has one", file.GetNumberOfComponents());
    }
    using enum itk::IOComponentEnum;
    switch (file.GetComponentType()) {
    case UCHAR: return ScalarType::uint8;
    case CHAR: return ScalarType::int8;
    case USHORT: return ScalarType::uint16;
    case SHORT: return ScalarType::int16;
    case UINT: return ScalarType::uint32;
    case INT: return ScalarType::int32;
    case ULONG:
    case ULONGLONG: return ScalarType::uint64;
    case LONG:
    case LONGLONG: return ScalarType::int64;
    case FLOAT: return ScalarType::float32;
    case DOUBLE: return ScalarType::float64;
    default: throw Error("its voxels are of a type that is not a plain number");
    }
}

Grid grid_of(const itk::ImageIOBase& file) {
    const unsigned axes = file.GetNumberOfDimensions();
    if (axes < 2) throw Error("its header gives {} axes, and a CT has 3", axes);
    Grid grid;
    for (unsigned axis = 0; axis < axes; ++axis) {
        const auto size = static_cast<int>(std::min<itk::SizeValueType>(file.GetDimensions(axis), 1 << 30));
        if (axis >= 3) {
            if (size != 1)
                throw Error("it holds {} volumes along axis {}; save the one you want on its own", size, axis + 1);
            continue;
        }
        const int column = static_cast<int>(axis);
        grid.size[column] = size;
        grid.origin_mm[column] = file.GetOrigin(axis);
        for (unsigned row = 0; row < std::min(axes, 3U); ++row) {
            grid.steps_mm[column][static_cast<int>(row)] = file.GetDirection(axis)[row] * file.GetSpacing(axis);
        }
    }
    grid.validate();
    return grid;
}

Volume read_with(itk::ImageIOBase& file, const char* format, const std::filesystem::path& path,
                 Progress& progress) try {
    file.SetFileName(path.string());
    file.ReadImageInformation();
    const Grid grid = grid_of(file);
    const Encoding encoding{.type = scalar_type(file)};

    itk::ImageIORegion whole(file.GetNumberOfDimensions());
    for (unsigned axis = 0; axis < file.GetNumberOfDimensions(); ++axis) whole.SetSize(axis, file.GetDimensions(axis));
    file.SetIORegion(whole);
    progress.begin("Reading voxels", 0);
    Buffer<std::byte> voxels(grid.voxel_count() * encoding.voxel_bytes());
    file.Read(voxels.data());

    const auto copy_slice = [&](int z, std::span<std::byte> bytes) {
        std::ranges::copy(voxels.span().subspan(z * bytes.size(), bytes.size()), bytes.begin());
    };
    Volume volume = decode_volume(grid, encoding, copy_slice, progress);
    volume.format = format;
    return volume;
} catch (const itk::ExceptionObject& error) {
    throw Error("it is cut short, damaged or not {} ({})", format,
                trimmed(split(trimmed(error.GetDescription()), "\n").back()));
}

} // namespace

Volume read_nrrd(const std::filesystem::path& path, Progress& progress) {
    return read_with(*itk::NrrdImageIO::New(), "NRRD", path, progress);
}

Volume read_metaimage(const std::filesystem::path& path, Progress& progress) {
    return read_with(*itk::MetaImageIO::New(), "MetaImage", path, progress);
}

} // namespace raydepth::io
