#include "io/input.hpp"

#include "core/phantom/phantom.hpp"
#include "io/dicom/dicom.hpp"
#include "io/itk_image.hpp"
#include "io/nifti.hpp"
#include "io/text.hpp"

#include <filesystem>

namespace raydepth::io {
namespace {

constexpr std::string_view sized_phantom = "phantom:";

std::string listed(const std::vector<SeriesSummary>& choices) {
    std::string lines;
    for (const SeriesSummary& choice : choices) {
        lines += fmt::format("\n  --series {:<8} {}x{}x{}  {}", choice.id, choice.size.x, choice.size.y, choice.size.z,
                             choice.description);
    }
    return lines;
}

Volume read_location(const Input& input, Progress& progress) {
    if (input.location == "phantom") return make_phantom(default_phantom_size, progress);
    if (input.location.starts_with(sized_phantom)) {
        const auto size = parse_sizes(input.location.substr(sized_phantom.size()), 3, "the size", "256x256x142");
        return make_phantom({size[0], size[1], size[2]}, progress);
    }

    const std::filesystem::path path = input.location;
    if (std::filesystem::is_directory(path)) return dicom::read_series(input, progress);
    if (!std::filesystem::exists(path)) throw Error("there is no such file or folder");
    if (!std::filesystem::is_regular_file(path)) throw Error("it is neither an ordinary file nor a folder");
    if (has_extension(path, ".nii") || has_extension(path, ".nii.gz")) return read_nifti(path, progress);
    if (has_extension(path, ".nrrd") || has_extension(path, ".nhdr")) return read_nrrd(path, progress);
    if (has_extension(path, ".mha") || has_extension(path, ".mhd")) return read_metaimage(path, progress);
    return dicom::read_series(input, progress);
}

} // namespace

std::string Input::as_options() const {
    return (series.empty() ? "" : " --series " + shell_quoted(series)) + (fill_gaps ? " --fill-gaps" : "");
}

SeriesChoiceNeeded::SeriesChoiceNeeded(std::string_view problem, std::vector<SeriesSummary> choices)
    : ChoiceNeeded("{}; choose one:{}", problem, listed(choices)), series(std::move(choices)) {}

Volume read_volume(const Input& input, Progress& progress) {
    try {
        return read_location(input, progress);
    } catch (Error& error) {
        error.set_subject(input.location);
        throw;
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error("{}: {}", error.path1().empty() ? input.location : error.path1().string(), error.code().message());
    }
}

} // namespace raydepth::io
