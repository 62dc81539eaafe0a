#include "tests/support/saved.hpp"

#include "io/text.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

#include <png.h>

#include <algorithm>

namespace raydepth::test {

SavedMap::SavedMap(const std::filesystem::path& path) : bytes(read_file(path)), depth_mm(voxels_of(open(path))) {}

std::string SavedMap::field(const std::string& key) const {
    const std::size_t start = bytes.find(key + " = ") + key.size() + 3;
    return bytes.substr(start, bytes.find('\n', start) - start);
}

Shot SavedMap::shot() const {
    const std::string options = field("raydepth_options");
    const std::vector<std::string_view> words = io::split(options, " ");
    const auto has = [&](std::string_view option) { return std::ranges::count(words, option) > 0; };
    const auto value = [&](std::string_view option) {
        return words.at(std::ranges::find(words, option) - words.begin() + 1);
    };
    const auto numbers = [&](std::string_view option, std::size_t count) {
        return io::parse_numbers(value(option), count, ",x", option, "");
    };
    const auto number = [&](std::string_view option) { return numbers(option, 1)[0]; };
    const std::vector<double> isocenter = numbers("--isocenter", 3), size = numbers("--size", 2);
    return {.angles = {number("--gantry"), number("--couch"), number("--collimator")},
            .position = from_name<PatientPosition>(value("--position")).value_or(PatientPosition::hfs),
            .isocenter_mm = {isocenter[0], isocenter[1], isocenter[2]},
            .sad_mm = number("--sad"),
            .parallel = has("--parallel"),
            .stop_mm = has("--stop") ? std::optional(number("--stop")) : std::nullopt,
            .size = {size[0], size[1]},
            .pixel_mm = number("--pixel"),
            .interpolation = value("--interpolation") == "nearest" ? Interpolation::nearest : Interpolation::linear};
}

io::Picture read_png(const std::filesystem::path& path) {
    png_image image{.version = PNG_IMAGE_VERSION};
    if (png_image_begin_read_from_file(&image, path.c_str()) == 0) throw Error("{} is no PNG", path.string());
    image.format = PNG_FORMAT_RGB;
    io::Picture picture({image.width, image.height});
    if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) == 0)
        throw Error("{} is damaged", path.string());
    return picture;
}

} // namespace raydepth::test
