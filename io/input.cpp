#include "io/input.hpp"

#include "core/phantom/phantom.hpp"
#include "io/dicom/dicom.hpp"
#include "io/metaimage.hpp"
#include "io/nifti.hpp"
#include "io/nrrd.hpp"
#include "io/raw.hpp"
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

using Reader = Volume (*)(const Input&, Progress&);

/// For the formats that are told by their extension.
Reader reader_for(const std::filesystem::path& path) {
    for (const auto& [ending, reader] : {std::pair{".nii", &read_nifti},
                                         {".nii.gz", read_nifti},
                                         {".nrrd", read_nrrd},
                                         {".nhdr", read_nrrd},
                                         {".mha", read_metaimage},
                                         {".mhd", read_metaimage}}) {
        if (has_extension(path, ending)) return reader;
    }
    return nullptr;
}

Volume read_location(const Input& input, Progress& progress) {
    // An option that is silently ignored looks as if it had worked.
    if (input.raw != RawFormat{} &&
        (!is_raw(input) || reader_for(input.location) != nullptr || std::filesystem::is_directory(input.location))) {
        throw UsageError("--dims, --type, --spacing, --byte-order and --header-bytes describe raw files; one that does "
                         "not end in .raw needs --dims");
    }
    if (input.rescale && names_phantom(input.location)) throw UsageError("it is in HU already, and takes no rescale");
    if (input.location == "phantom") return make_phantom(default_phantom_size, progress);
    if (input.location.starts_with(sized_phantom)) {
        const auto size = parse_sizes(input.location.substr(sized_phantom.size()), 3, "the size", "256x256x142");
        return make_phantom({size[0], size[1], size[2]}, progress);
    }

    const std::filesystem::path path = input.location;
    if (std::filesystem::is_directory(path)) return dicom::read_series(input, progress);
    if (!std::filesystem::exists(path)) throw Error("there is no such file or folder");
    if (!std::filesystem::is_regular_file(path)) throw Error("it is neither an ordinary file nor a folder");
    if (const Reader reader = reader_for(path)) return reader(input, progress);
    return is_raw(input) ? read_raw(input, progress) : dicom::read_series(input, progress);
}

} // namespace

std::string Input::as_options() const {
    std::string options;
    if (!series.empty()) options += " --series " + shell_quoted(series);
    if (fill_gaps) options += " --fill-gaps";
    if (raw.size) options += fmt::format(" --dims {}x{}x{}", raw.size->x, raw.size->y, raw.size->z);
    if (raw.type) options += fmt::format(" --type {}", name_of(*raw.type));
    if (raw.spacing_mm)
        options += fmt::format(" --spacing {},{},{}", raw.spacing_mm->x, raw.spacing_mm->y, raw.spacing_mm->z);
    if (raw.byte_order) options += fmt::format(" --byte-order {}", name_of(*raw.byte_order));
    if (raw.header_bytes > 0) options += fmt::format(" --header-bytes {}", raw.header_bytes);
    if (rescale) options += fmt::format(" --slope {:.10g} --intercept {:.10g}", rescale->slope, rescale->intercept);
    return options;
}

SeriesChoiceNeeded::SeriesChoiceNeeded(std::string_view problem, std::vector<SeriesSummary> choices)
    : ChoiceNeeded("{}; choose one:{}", problem, listed(choices)), series(std::move(choices)) {}

bool names_phantom(const std::string& location) {
    return location == "phantom" || location.starts_with(sized_phantom);
}

bool is_volume_file(const std::string& name) {
    return reader_for(name) != nullptr;
}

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
