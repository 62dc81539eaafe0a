#include "app/cli/look_options.hpp"

#include "app/cli/option_group.hpp"
#include "core/shot.hpp"

#include <charconv>

namespace raydepth::app {
namespace {

Transfer parse_transfer(const std::string& text) {
    Transfer transfer;
    for (const std::string_view point : io::split(text, ",")) {
        const std::size_t colon = point.rfind(':');
        std::string_view digits = io::trimmed(point.substr(colon + 1));
        if (digits.starts_with('#')) digits.remove_prefix(1);
        std::uint32_t colour = 0;
        if (digits.size() != 6 || std::from_chars(digits.begin(), digits.end(), colour, 16).ptr != digits.end())
            throw UsageError("each point of --transfer should look like 300:0.8:ffe0c0, not '{}'", point);
        const std::vector<double> figures =
            io::parse_numbers(point.substr(0, colon), 2, ":", "the HU and opacity of --transfer", "300:0.8");
        require_within("each figure of --transfer", std::max(std::abs(figures[0]), std::abs(figures[1])), 0,
                       farthest_hu);
        transfer.push_back({static_cast<float>(figures[0]), static_cast<float>(figures[1]), colour});
    }
    return transfer;
}

Crop parse_crop(const std::string& text) {
    const auto refuse = [&] {
        throw UsageError(
            "--crop should look like -100:100,:120,: with a rising range in mm for each of x, y and z, not '{}'", text);
    };
    const std::vector<std::string_view> ranges = io::split(text, ",");
    if (ranges.size() != 3) refuse();
    Crop crop;
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<std::string_view> ends = io::split(ranges[axis], ":");
        if (ends.size() != 2) refuse();
        if (!io::trimmed(ends[0]).empty()) crop.low_mm[axis] = io::parse_number(ends[0]).value_or(NAN);
        if (!io::trimmed(ends[1]).empty()) crop.high_mm[axis] = io::parse_number(ends[1]).value_or(NAN);
        const bool rises = crop.low_mm[axis] <= crop.high_mm[axis];
        if (!rises) refuse();
    }
    return crop;
}

} // namespace

void add_look_options(CLI::App& command, Look& look) {
    Group group(command, "Mode");
    group.choice<Mode>("--mode", "What a pixel holds (default depth)", look.mode);
    group.number("--energy", "KEV", "drr: the photons' energy (default 60)", look.energy_kev);
    CLI::Option* preset = group.choice<Preset>("--preset", "volume: what to show (default bone)", look.preset);
    group
        .text("--transfer", "HU:OPACITY:RRGGBB,...", "volume: your own points, with the opacity of one mm from 0 to 1",
              [&](const std::string& text) { look.edited = parse_transfer(text); })
        ->excludes(preset);
    group.number("--level", "HU", "surface: where it lies (default 300)", look.level_hu);
    group.flag("--by-depth", "surface: colour it by radiological depth", look.by_depth);
}

void add_display_options(CLI::App& command, Display& display) {
    Group group(command, "Picture");
    group.choice<ColourMap>("--colours", "Colour map (default: suits the mode)", display.colour_map);
    group.text("--window", "LOW,HIGH", "Values at the ends of the colour map (default: fits)",
               [&](const std::string& text) {
                   const std::vector<double> ends = io::parse_numbers(text, 2, ",:", "--window", "0,300");
                   display.window_ends = checked_window(ends[0], ends[1]);
               });
    group.text("--contours", "MM", "Draw an iso-depth line at each multiple of this", [&](const std::string& text) {
        const double interval = io::parse_numbers(text, 1, "", "--contours", "25")[0];
        require_within("--contours", interval, 0, max_distance_mm);
        display.contour_mm = static_cast<float>(interval);
    });
    group.flag("--no-annotations", "Leave out the colour bar, letters, scale bar, caption and outlines",
               display.annotated, false);
}

void add_crop_option(CLI::App& command, std::optional<Crop>& crop) {
    Group(command, "Input")
        .text("--crop", "X0:X1,Y0:Y1,Z0:Z1", "Keep only this box, in patient mm; an end that is left out is open",
              [&](const std::string& text) { crop = parse_crop(text); });
}

void refuse_idle_options(const CLI::App& command, const Look& look) {
    for (const auto& [option, mode] : {std::pair{"--energy", Mode::drr},
                                       {"--preset", Mode::volume},
                                       {"--transfer", Mode::volume},
                                       {"--level", Mode::surface},
                                       {"--by-depth", Mode::surface},
                                       {"--contours", Mode::depth},
                                       {"--to", Mode::depth},
                                       {"--compare", Mode::depth},
                                       {"--shift", Mode::depth}}) {
        const CLI::Option* given = command.get_option_no_throw(option);
        if (given != nullptr && given->count() > 0 && look.mode != mode)
            throw UsageError("{} needs --mode {}", option, name_of(mode));
    }
    for (const char* option : {"--colours", "--window"}) {
        const CLI::Option* given = command.get_option_no_throw(option);
        if (given != nullptr && given->count() > 0 && !is_measure(look.quantity()))
            throw UsageError("{} does nothing for --mode {}{}", option, name_of(look.mode),
                             look.mode == Mode::surface ? " without --by-depth" : "");
    }
}

} // namespace raydepth::app
