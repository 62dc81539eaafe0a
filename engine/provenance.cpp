#include "engine/provenance.hpp"

#include "io/mask_file.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

namespace raydepth {
namespace {

std::string absolute(const std::string& path) {
    return io::names_phantom(path) ? path : std::filesystem::absolute(path).lexically_normal().string();
}

std::string option(const char* name, const std::string& value) {
    return value.empty() ? "" : fmt::format(" {} {}", name, io::shell_quoted(value));
}

/// Those that say how the CT was read and changed.
std::string scan_options(const StudyRequest& request,
                         const std::function<std::string(const std::string&)>& name_of_structure) {
    std::string options = request.input.as_options() + option("--crop", request.crop ? request.crop->text() : "") +
                          option("--body", name_of_structure(request.body));
    for (const auto& [structure, density] : request.overrides)
        options += option("--override", fmt::format("{}={:g}", name_of_structure(structure), density));
    return options;
}

std::string study_options(const StudyRequest& request, const Look& look, std::span<const Structure> outlined,
                          bool with_paths) {
    const auto named = [&](const std::string& structure) {
        return with_paths ? io::with_mask_path(structure, absolute) : recorded_name(structure);
    };
    std::string options = scan_options(request, named) + option("--structure", named(request.target));
    if (!request.structure_set.empty())
        options += option("--structures", with_paths ? absolute(request.structure_set) : "STRUCTURE_SET");
    for (const Structure& structure : outlined) {
        if (structure.id != request.target) options += option("--outline", named(structure.id));
    }
    if (look.mode == Mode::depth) {
        if (request.depth_to != DepthTo::end) options += option("--to", name_of(request.depth_to));
        if (!request.other.empty()) options += option("--compare", with_paths ? absolute(request.other) : "OTHER_CT");
        options += option("--compare-series", request.other_series);
        if (const auto& shift = request.shift_mm)
            options += option("--shift", fmt::format("{:.10g},{:.10g},{:.10g}", shift->x, shift->y, shift->z));
    }
    return options + (request.ignores_scan_edge ? " --ignore-scan-edge" : "");
}

} // namespace

Caption caption_of(const Study& study, const Look& look) {
    const StudyRequest& request = study.request();
    Caption caption{study.engine().calibration().name()};
    std::vector<std::string>& lines = caption.lines;
    const bool is_depth = look.mode == Mode::depth;
    if (const Structure* target = study.surface_target(); target != nullptr && is_depth)
        lines.push_back(fmt::format("To the {} surface of {}", name_of(request.depth_to), target->public_name()));
    if (request.crop) lines.emplace_back("Cropped");
    if (!request.body.empty()) lines.emplace_back("Inside the body contour alone");
    if (const std::size_t count = request.overrides.size();
        count > 0 && (!look.samples_hu() || look.quantity() == Quantity::lighted_depth))
        lines.push_back(fmt::format("{} density override{}", count, count == 1 ? "" : "s"));
    if (!request.other.empty() && is_depth) lines.emplace_back("The other CT minus this one");
    if (const auto& shift = request.shift_mm; shift && is_depth)
        lines.push_back(fmt::format("Shifted by {:g}, {:g}, {:g} mm", shift->x, shift->y, shift->z));
    return caption;
}

io::Provenance provenance_of(const Study& study, const std::string& block, const Look& look,
                             std::span<const Structure> outlined) {
    io::Provenance about{.caption = caption_of(study, look),
                         .options = study_options(study.request(), look, outlined, false),
                         .backend = study.engine().describe(block),
                         .quantity = study.quantity(look)};
    // The other notes may name files.
    if (const std::optional<Beam>& beam = study.beam()) about.notes = beam->notes;
    return about;
}

std::string mesh_options(const StudyRequest& request, double level) {
    return fmt::format(
        "--level {:.10g}{}", level,
        scan_options({.input = request.input, .body = request.body, .crop = request.crop}, recorded_name));
}

std::string recorded_name(const std::string& structure) {
    return io::with_mask_path(structure, [](const std::string& /*path*/) { return "MASK"; });
}

std::string command_for(const Study& study, const Shot& shot, const Display& display,
                        std::span<const Structure> outlined) {
    const StudyRequest& request = study.request();
    const std::string& table = study.engine().calibration().name();
    return fmt::format(
        "raydepth render {} {}{}{}{} -o picture.png", io::shell_quoted(absolute(request.input.location)),
        shot.as_options(),
        option("--calibration", Calibration::built_in(table) ? table : absolute(request.calibration.value_or(table))),
        study_options(request, shot.look, outlined, true), display.as_options());
}

} // namespace raydepth
