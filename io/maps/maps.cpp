#include "io/maps/maps.hpp"

#include "core/camera.hpp"
#include "core/error.hpp"
#include "io/maps/formats.hpp"
#include "io/text.hpp"

#include <fmt/ranges.h>
#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <ranges>

namespace raydepth::io {
namespace {

namespace fs = std::filesystem;

struct Format {
    std::string_view extension;
    void (*write)(OutputFile&, const Raster&);
    bool misplaces_shear = false; ///< It says where voxels lie, and its readers take its axes to be at right angles.
};

constexpr std::array formats{Format{".mha", write_metaimage},   Format{".nrrd", write_nrrd},
                             Format{".nii", write_nifti, true}, Format{".nii.gz", write_gzipped_nifti, true},
                             Format{".tif", write_tiff, true},  Format{".tiff", write_tiff, true},
                             Format{".npy", write_npy}};

bool is_picture(const fs::path& path) {
    return has_extension(path, ".png");
}

/// `others` are the endings that would have done too.
const Format& format_of(const fs::path& path, std::string_view others = {}) {
    const auto* found =
        std::ranges::find_if(formats, [&](const Format& format) { return has_extension(path, format.extension); });
    if (found == formats.end()) {
        throw UsageError("{}: the name must end in one of {}{}", path.string(), others,
                         fmt::join(formats | std::views::transform(&Format::extension), " "));
    }
    return *found;
}

Fields describe(const Provenance& about, const std::string& shot_options) {
    Fields fields{{"raydepth_version", RAYDEPTH_VERSION},
                  {"raydepth_quantity", meaning_of(about.quantity)},
                  {"raydepth_units", about.units()},
                  {"raydepth_calibration", about.caption.calibration},
                  {"raydepth_backend", about.backend}};
    // Readers of MetaImage overflow on long lines, so what is long goes on in further ones.
    const auto add = [&](const std::string& key, const std::string& value) {
        constexpr std::size_t longest = 480;
        for (std::size_t first = 0; first < value.size(); first += longest)
            fields.emplace_back(first == 0 ? key : fmt::format("{}_part_{}", key, first / longest + 1),
                                value.substr(first, longest));
    };
    add("raydepth_options",
        fmt::format("{} --calibration {}{}", shot_options, shell_quoted(about.caption.calibration), about.options));
    for (std::size_t at = 0; at < about.notes.size(); ++at)
        add(fmt::format("raydepth_note_{}", at + 1), about.notes[at]);
    for (auto& [key, value] : fields) value = printable(value);
    return fields;
}

/// The options give the first map, and lists give the angles of all. Where those do not tell a view from the first, its
/// matrix does.
Fields describe(const Provenance& about, std::span<const Shot> shots) {
    constexpr std::size_t views_per_line = 24;
    Fields fields = describe(about, shots.front().as_options());
    for (std::size_t view = 0; view < shots.size(); ++view) {
        Shot turned = shots.front();
        turned.angles = {shots[view].angles.gantry_deg, shots[view].angles.couch_deg, turned.angles.collimator_deg};
        if (view > 0 && turned == shots[view]) continue;
        const glm::dmat3x4 rows = glm::transpose(camera_of(shots[view]).matrix()) + 0.0;
        fields.emplace_back(fmt::format("raydepth_matrix_{}", view),
                            fmt::format("{:.12g}", fmt::join(std::span(glm::value_ptr(rows), 12), " ")));
    }
    for (std::size_t first = 0; shots.size() > 1 && first < shots.size(); first += views_per_line) {
        const auto angles =
            shots.subspan(first, std::min(views_per_line, shots.size() - first)) | std::views::transform(&Shot::angles);
        for (const auto& [name, angle] : {std::pair{"gantry", &Angles::gantry_deg}, {"couch", &Angles::couch_deg}}) {
            fields.emplace_back(fmt::format("raydepth_{}_from_{}", name, first),
                                fmt::format("{:.10g}", fmt::join(angles | std::views::transform(angle), " ")));
        }
    }
    return fields;
}

std::string summary_of(const Provenance& about) {
    return fmt::format("raydepth, {}, {}", about.units(), about.caption.calibration);
}

void write_raster(const fs::path& path, const Raster& raster) {
    OutputFile file(path);
    format_of(path).write(file, raster);
    file.commit();
}

void write_picture(const fs::path& path, const Picture& picture, Fields fields) {
    OutputFile file(path);
    write_png(file, picture, std::move(fields));
    file.commit();
}

std::vector<fs::path> write_pictures(const fs::path& path, const Maps& maps) {
    Display display = maps.display;
    display.quantity = maps.about.quantity;
    if (!display.window_ends) display.window_ends = fitting_window(maps.pixels, display.quantity);
    std::vector<fs::path> paths(maps.shots.size(), path);
    const std::size_t pixels = maps.shots.front().pixel_count();
    tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t view) {
        const Maps one{maps.pixels.subspan(view * pixels, pixels), maps.shots.subspan(view, 1), maps.about, display,
                       maps.outlines};
        if (paths.size() > 1)
            paths[view].replace_filename(
                fmt::format("{}-{:04}{}", path.stem().string(), view, path.extension().string()));
        Fields fields = describe(one.about, one.shots);
        fields.emplace_back("raydepth_display", trimmed(display.as_options()));
        write_picture(paths[view], paint_map(one), std::move(fields));
    });
    return paths;
}

} // namespace

std::string one_line(const std::string& command, const Provenance& about) {
    std::string line = fmt::format("raydepth {} --calibration {}{}; version " RAYDEPTH_VERSION, command,
                                   shell_quoted(about.caption.calibration), about.options);
    for (const std::string& note : about.notes) line += "; " + note;
    return about.uncalibrated ? line + "; uncalibrated" : line;
}

std::string as_csv(const AngleMap& map, const Shot& beam, const Provenance& about) {
    std::string csv = "gantry,couch,min_mm,mean_mm,max_mm,spread_mm,masked,calibration,made_with\n";
    for (std::size_t cell = 0; cell < map.depths.size(); ++cell) {
        const auto& [stats, why_masked] = map.depths[cell];
        const std::string figures =
            fmt::format("{:.3f},{:.3f},{:.3f},{:.3f}", stats.min_mm, stats.mean_mm(), stats.max_mm, stats.spread_mm());
        csv +=
            fmt::format("{:.10g},{:.10g},{},{},{},{}\n", map.angles_of(cell).gantry_deg, map.angles_of(cell).couch_deg,
                        why_masked.empty() ? figures : ",,,", why_masked, csv_cell(about.caption.calibration),
                        cell == 0 ? csv_cell(one_line("angles " + beam.source_options(), about)) : "");
    }
    return csv;
}

Look look_to_save(Look look, const fs::path& path) {
    look.by_depth = look.mode == Mode::surface && (look.by_depth || !is_picture(path));
    return look;
}

void check_map_path(const fs::path& path, Quantity quantity) {
    if (!is_picture(path) && !is_measure(quantity))
        throw UsageError("{}: a {} has no values but its colours, so the name must end in .png", path.string(),
                         meaning_of(quantity));
    if (!is_picture(path)) format_of(path, ".png ");
    OutputFile::check_writable(path);
}

void check_volume_path(const fs::path& path, const Grid& grid) {
    if (format_of(path).misplaces_shear && grid.is_sheared()) {
        throw Error("{}: the CT's grid is sheared, as by a gantry tilt, and other programs would misplace it in this "
                    "format. Save it as .nrrd or .mha",
                    path.string());
    }
    OutputFile::check_writable(path);
}

void check_angles_path(const fs::path& path) {
    if (!is_picture(path) && !has_extension(path, ".csv"))
        throw UsageError("{}: the name must end in .csv or .png", path.string());
    OutputFile::check_writable(path);
}

std::vector<fs::path> write_maps(const fs::path& path, const Maps& maps) {
    if (is_picture(path)) return write_pictures(path, maps);
    const Shot& shot = maps.shots.front();
    const glm::dvec2 pixel_mm(shot.pixel_mm, glm::length(shot.pixel_steps_mm()[1]));
    const Grid grid{{shot.size, maps.shots.size()},
                    {pixel_mm.x, 0, 0, 0, pixel_mm.y, 0, 0, 0, 1},
                    {-pixel_mm * shot.pixel_at({0, 0}), 0}};
    write_raster(path, {maps.pixels, grid, maps.shots.size() > 1 ? 3 : 2, false, summary_of(maps.about),
                        describe(maps.about, maps.shots),
                        [&](int view) { return describe(maps.about, maps.shots.subspan(view, 1)); }});
    return {path};
}

void write_volume(const fs::path& path, std::span<const float> depth_mm, const Grid& grid, const Shot& beam,
                  const Provenance& about) {
    check_volume_path(path, grid);
    write_raster(path, {depth_mm, grid, 3, true, summary_of(about), describe(about, beam.beam_options())});
}

void write_angles(const fs::path& path, const AngleMap& map, Statistic statistic, const Shot& beam,
                  const Provenance& about) {
    constexpr glm::ivec2 size(1500, 560);
    if (!is_picture(path)) {
        write_text(path, as_csv(map, beam, about));
        return;
    }
    write_picture(path, paint_marks(size, AngleChart(map, statistic, size, 1.4F).marks(about.caption.calibration)),
                  describe(about, beam.source_options()));
}

} // namespace raydepth::io
