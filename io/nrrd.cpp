// ITK's reader skips the gzip checksum and ignores units, so the header is read here and the voxels are checked.

#include "io/nrrd.hpp"

#include "io/stored_voxels.hpp"
#include "io/text.hpp"
#include "io/text_header.hpp"

#include <algorithm>
#include <limits>

namespace raydepth::io {
namespace {

ScalarType scalar_type(std::string name) {
    if (name.ends_with("_t")) name.resize(name.size() - 2);
    if (const auto exact = from_name<ScalarType>(name)) return *exact;
    // The format allows every C spelling, such as "unsigned short int" and "ushort".
    using enum ScalarType;
    for (const auto& [word, with_sign, without] : {std::tuple{"char", int8, uint8},
                                                   {"short", int16, uint16},
                                                   {"long", int64, uint64},
                                                   {"int", int32, uint32},
                                                   {"float", float32, float32},
                                                   {"double", float64, float64}}) {
        if (name.find(word) != std::string::npos) return name.starts_with('u') ? without : with_sign;
    }
    throw Error("its type is '{}', which is not a plain number", name);
}

/// What each coordinate of the file's space is multiplied by to give LPS mm.
glm::dvec3 to_lps_mm(const TextHeader& header) {
    const std::string space = lower_case(header.text({"space"}));
    glm::dvec3 scale(1);
    if (space.starts_with("right") || space.starts_with("ras")) scale.x = -1;
    if (space.find("anterior") != std::string::npos || space.starts_with("ras") || space.starts_with("las"))
        scale.y = -1;
    const std::string units = header.text({"space units", "units"});
    const std::vector<std::string_view> words = words_of(units);
    for (int axis = 0; axis < std::min<int>(std::ssize(words), 3); ++axis) scale[axis] *= mm_per(words[axis]);
    return scale;
}

/// The first three parts of a vector such as "(0.5, 0, 0)".
glm::dvec3 vector_of(std::string_view text) {
    const std::vector<std::string_view> words = words_of(text);
    glm::dvec3 vector(0);
    for (int axis = 0; axis < std::min<int>(std::ssize(words), 3); ++axis) {
        vector[axis] = parse_number(words[axis]).value_or(std::numeric_limits<double>::quiet_NaN());
    }
    return vector;
}

/// The step along each of the file's axes. One that is not in space has none.
std::vector<std::optional<glm::dvec3>> steps_of(const TextHeader& header, std::size_t axes) {
    std::vector<std::optional<glm::dvec3>> steps;
    const std::string directions = header.text({"space directions"}), spacings = header.text({"spacings"});
    for (std::string_view rest = directions; !(rest = trimmed(rest)).empty();) {
        const std::size_t end = std::min(rest.find_first_of(rest.starts_with('(') ? ")" : " \t"), rest.size() - 1);
        steps.push_back(rest.starts_with('(') ? std::optional(vector_of(rest.substr(0, end + 1))) : std::nullopt);
        rest.remove_prefix(end + 1);
    }
    if (directions.empty()) {
        const std::vector<std::string_view> words =
            spacings.empty() ? std::vector<std::string_view>(axes, "1") : words_of(spacings);
        int spatial = 0;
        for (const std::string_view word : words) {
            const std::optional<double> spacing = parse_number(word);
            steps.push_back(spacing && spatial < 3 ? std::optional(*spacing * glm::dmat3(1)[spatial++]) : std::nullopt);
        }
    }
    if (steps.size() != axes)
        throw Error("its header has {} axes, and directions or spacings for {}", axes, steps.size());
    return steps;
}

Grid grid_of(const TextHeader& header) {
    const std::int64_t axes = header.whole("dimension");
    if (axes < 2 || axes > 7) throw Error("its header gives {} axes, and a CT has 3", axes);
    const std::vector<double> sizes = header.numbers({"sizes"}, axes);
    if (sizes.empty()) throw Error("its header has no sizes");
    const glm::dvec3 scale = to_lps_mm(header);
    const std::vector<std::optional<glm::dvec3>> steps = steps_of(header, axes);

    Grid grid{.origin_mm = scale * vector_of(header.text({"space origin"}))};
    int spatial = 0;
    for (int axis = 0; axis < axes; ++axis) {
        const std::optional<glm::dvec3>& step = steps[axis];
        if (!step || spatial == 3) {
            require_single_volume(sizes[axis], axis);
            continue;
        }
        grid.size[spatial] = axis_size(sizes[axis]);
        grid.steps_mm[spatial++] = scale * *step;
    }
    return grid;
}

/// The offset that lies `count` lines past `start`.
std::uint64_t after_lines(const std::filesystem::path& path, std::uint64_t start, std::int64_t count) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(start));
    for (; count > 0 && file.good(); --count)
        start += file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount();
    return start;
}

} // namespace

Volume read_nrrd(const Input& input, Progress& progress) {
    TextHeader header(input.location);
    if (!header.next_line().value_or("").starts_with("NRRD"))
        throw Error("it is not an NRRD file, whatever its name says");
    // A blank line ends the fields, and so does the start of a list of files.
    for (std::string line;
         !header.text({"data file"}).starts_with("LIST") && !(line = header.next_line().value_or("")).empty();) {
        const std::size_t colon = line.find(':');
        if (line[0] != '#' && colon != std::string::npos && line[colon + 1] != '=')
            header.set(line.substr(0, colon), line.substr(colon + 1));
    }

    const std::string data = header.text({"data file"}), encoding = lower_case(header.text({"encoding"}));
    StoredVoxels stored{.grid = grid_of(header),
                        .encoding = {.type = scalar_type(lower_case(header.text({"type"}))),
                                     .big_endian = lower_case(header.text({"endian"})) == "big"},
                        .start = data.empty() ? header.offset() : 0,
                        .compressed = encoding == "gz" || encoding == "gzip"};
    if (encoding != "raw" && !stored.compressed) throw Error("its encoding is '{}'; save it as raw or gzip", encoding);
    stored.files = data.empty() ? std::vector<std::filesystem::path>{input.location} : header.data_files(data);
    if (!stored.files.empty())
        stored.start = after_lines(stored.files.front(), stored.start, header.whole("line skip", 0));
    const std::int64_t byte_skip = header.whole("byte skip", 0);
    stored.at_end = byte_skip < 0 && !stored.compressed;
    stored.skipped = std::max<std::int64_t>(byte_skip, 0);

    Volume volume = read_stored(stored, {input.rescale}, progress);
    volume.format = "NRRD";
    if (header.text({"space directions", "spacings"}).empty())
        volume.notes.emplace_back("the file gives no spacing, so voxels are taken to be 1 mm cubes");
    return volume;
}

} // namespace raydepth::io
