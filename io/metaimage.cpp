// ITK's reader returns damaged compressed data without an error, so the header is read here and the voxels are checked.

#include "io/metaimage.hpp"

#include "io/stored_voxels.hpp"
#include "io/text.hpp"
#include "io/text_header.hpp"

namespace raydepth::io {
namespace {

ScalarType scalar_type(const std::string& name) {
    using enum ScalarType;
    for (const auto& [known, type] : {std::pair{"MET_UCHAR", uint8},
                                      {"MET_CHAR", int8},
                                      {"MET_USHORT", uint16},
                                      {"MET_SHORT", int16},
                                      {"MET_UINT", uint32},
                                      {"MET_INT", int32},
                                      {"MET_ULONG", uint32},
                                      {"MET_LONG", int32},
                                      {"MET_ULONG_LONG", uint64},
                                      {"MET_LONG_LONG", int64},
                                      {"MET_FLOAT", float32},
                                      {"MET_DOUBLE", float64}}) {
        if (name == known) return type;
    }
    throw Error("its ElementType is '{}', which is not a plain number", name);
}

Grid grid_of(const TextHeader& header) {
    const std::int64_t axes = header.whole("NDims");
    if (axes < 2 || axes > 7) throw Error("its header gives {} axes, and a CT has 3", axes);
    const std::vector<double> sizes = header.numbers({"DimSize"}, axes);
    const std::vector<double> spacing = header.numbers({"ElementSpacing", "ElementSize"}, axes);
    const std::vector<double> origin = header.numbers({"Offset", "Origin", "Position"}, axes);
    const std::vector<double> cosines = header.numbers({"TransformMatrix", "Rotation", "Orientation"}, axes * axes);
    if (sizes.empty()) throw Error("its header has no DimSize");

    Grid grid;
    for (int axis = 0; axis < axes; ++axis) {
        if (axis >= 3) {
            require_single_volume(sizes[axis], axis);
            continue;
        }
        grid.size[axis] = axis_size(sizes[axis]);
        if (!origin.empty()) grid.origin_mm[axis] = origin[axis];
        for (int row = 0; !cosines.empty() && row < std::min<std::int64_t>(axes, 3); ++row)
            grid.steps_mm[axis][row] = cosines[axis * axes + row];
        if (!spacing.empty()) grid.steps_mm[axis] *= spacing[axis];
    }
    grid.steps_mm *= mm_per(header.text({"DistanceUnits"}));
    grid.origin_mm *= mm_per(header.text({"DistanceUnits"}));
    return grid;
}

} // namespace

Volume read_metaimage(const Input& input, Progress& progress) {
    TextHeader header(input.location);
    while (header.text({"ElementDataFile"}).empty()) {
        const std::optional<std::string> line = header.next_line();
        if (!line) throw Error("its header has no ElementDataFile: it is cut short, or not MetaImage");
        if (const std::size_t equals = line->find('='); equals != std::string::npos)
            header.set(line->substr(0, equals), line->substr(equals + 1));
    }
    const auto starts_with_any = [&](std::initializer_list<const char*> keys, const char* letters) {
        return header.text(keys).find_first_of(letters) == 0;
    };
    if (starts_with_any({"BinaryData"}, "Ff0")) throw Error("its voxels are written as text; save it as binary");
    if (const std::int64_t channels = header.whole("ElementNumberOfChannels", 1); channels != 1)
        throw Error("it has {} numbers a voxel, and a CT has one", channels);

    const std::string data = header.text({"ElementDataFile"});
    const bool attached = lower_case(data) == "local";
    const std::int64_t header_size = header.whole("HeaderSize", 0);
    StoredVoxels stored{
        .grid = grid_of(header),
        .encoding = {.type = scalar_type(header.text({"ElementType"})),
                     .big_endian = starts_with_any({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, "Tt1")},
        .start = attached ? header.offset() : 0,
        .compressed = starts_with_any({"CompressedData"}, "Tt1")};
    stored.files = attached ? std::vector<std::filesystem::path>{input.location} : header.data_files(data);
    stored.at_end = header_size < 0 && !stored.compressed;
    if (header_size > 0) stored.start = header_size;
    for (const double slope : header.numbers({"ElementToIntensityFunctionSlope"}, 1))
        stored.encoding.rescale.slope = slope;
    for (const double intercept : header.numbers({"ElementToIntensityFunctionOffset"}, 1))
        stored.encoding.rescale.intercept = intercept;

    Volume volume = read_stored(stored, {input.rescale}, progress);
    volume.format = "MetaImage";
    if (header.text({"ElementSpacing", "ElementSize"}).empty())
        volume.notes.emplace_back("the file gives no spacing, so voxels are taken to be 1 mm cubes");
    return volume;
}

} // namespace raydepth::io
