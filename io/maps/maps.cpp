#include "io/maps/maps.hpp"

#include "core/error.hpp"
#include "io/maps/formats.hpp"
#include "io/text.hpp"

#include <fmt/ranges.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

namespace raydepth::io {
namespace {

namespace fs = std::filesystem;

struct Format {
    std::string_view extension;
    void (*write)(OutputFile&, const Maps&);
};

constexpr std::array formats{Format{".png", write_picture},
                             Format{".mha", write_metaimage},
                             Format{".nrrd", write_nrrd},
                             Format{".nii", write_nifti},
                             Format{".nii.gz", write_gzipped_nifti},
                             Format{".tif", write_tiff},
                             Format{".tiff", write_tiff},
                             Format{".npy", write_npy}};

const Format& format_of(const fs::path& path) {
    const auto* found =
        std::ranges::find_if(formats, [&](const Format& format) { return has_extension(path, format.extension); });
    if (found == formats.end()) {
        throw UsageError("{}: the name must end in one of {}", path.string(),
                         fmt::join(formats | std::views::transform(&Format::extension), " "));
    }
    return *found;
}

void write_file(const fs::path& path, const Maps& maps) {
    OutputFile file(path);
    format_of(path).write(file, maps);
    file.commit();
}

std::string angle_list(const Maps& maps, double Angles::* angle) {
    return fmt::format(
        "{:.10g}", fmt::join(maps.shots | std::views::transform(&Shot::angles) | std::views::transform(angle), " "));
}

} // namespace

std::vector<std::pair<std::string, std::string>> describe(const Maps& maps) {
    std::vector<std::pair<std::string, std::string>> fields{
        {"raydepth_version", RAYDEPTH_VERSION},
        {"raydepth_units", maps.units()},
        {"raydepth_calibration", maps.calibration},
        {"raydepth_backend", maps.backend},
        {"raydepth_options", fmt::format("{} --calibration {}{}", maps.shots.front().as_options(),
                                         shell_quoted(maps.calibration), maps.input_options)}};
    // The options give the first map. Readers of MetaImage overflow on long lines, so the rest go in several.
    constexpr std::size_t views_per_line = 24;
    for (std::size_t first = 0; maps.shots.size() > 1 && first < maps.shots.size(); first += views_per_line) {
        const Maps part{.shots = maps.shots.subspan(first, std::min(views_per_line, maps.shots.size() - first))};
        fields.emplace_back(fmt::format("raydepth_gantry_from_{}", first), angle_list(part, &Angles::gantry_deg));
        fields.emplace_back(fmt::format("raydepth_couch_from_{}", first), angle_list(part, &Angles::couch_deg));
    }
    for (auto& [key, value] : fields) value = printable(value);
    return fields;
}

void check_map_path(const fs::path& path) {
    format_of(path);
    OutputFile::check_writable(path);
}

std::vector<fs::path> write_maps(const fs::path& path, const Maps& maps) {
    Maps fitted = maps;
    const bool is_picture = format_of(path).write == write_picture;
    if (is_picture && !maps.display.window_mm) fitted.display.window_mm = fitting_window_mm(maps.depth_mm);
    if (!is_picture || maps.shots.size() == 1) {
        write_file(path, fitted);
        return {path};
    }

    std::vector<fs::path> paths(maps.shots.size(), path);
    const std::size_t pixels = maps.shots.front().pixel_count();
    tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t view) {
        Maps one = fitted;
        one.depth_mm = maps.depth_mm.subspan(view * pixels, pixels);
        one.shots = maps.shots.subspan(view, 1);
        paths[view].replace_filename(fmt::format("{}-{:04}{}", path.stem().string(), view, path.extension().string()));
        write_file(paths[view], one);
    });
    return paths;
}

} // namespace raydepth::io
