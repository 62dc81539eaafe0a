#include "app/cli/options.hpp"

#include "io/text.hpp"

#include <fmt/ranges.h>
#include <tbb/global_control.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

namespace raydepth::app {
namespace {

/// The options under one heading of the help.
class Group {
public:
    Group(CLI::App& command, std::string heading) : command_(&command), heading_(std::move(heading)) {}

    CLI::Option* text(const std::string& name, const std::string& value, const std::string& help,
                      const std::function<void(const std::string&)>& use) {
        return command_->add_option_function<std::string>(name, use, help)->type_name(value)->group(heading_);
    }

    CLI::Option* number(const std::string& name, const std::string& value, const std::string& help, auto& target) {
        return text(name, value, help, [name, &target](const std::string& given) {
            target = io::parse_numbers(given, 1, "", name, "12.5")[0];
        });
    }

    template <class Enum>
    CLI::Option* choice(const std::string& name, const std::string& help, auto& target) {
        const std::string names = fmt::format("{}", fmt::join(names_of<Enum>, "|"));
        return text(name, names, help, [name, names, &target](const std::string& given) {
            const auto& all = names_of<Enum>;
            const auto found = std::ranges::find(all, io::lower_case(given), io::lower_case);
            if (found == all.end()) throw UsageError("{} must be one of {}, not '{}'", name, names, given);
            target = static_cast<Enum>(found - all.begin());
        });
    }

    CLI::Option* flag(const std::string& name, const std::string& help, bool& target, bool value = true) {
        return command_->add_flag_callback(name, [&target, value] { target = value; }, help)->group(heading_);
    }

private:
    CLI::App* command_;
    std::string heading_;
};

std::vector<double> parse_angles(const std::string& text, const char* option) {
    constexpr const char* example = "90 or 0:360:10 (START:STOP:STEP)";
    if (text.find(':') == std::string::npos) return io::parse_numbers(text, 1, "", option, example);
    const std::vector<double> range = io::parse_numbers(text, 3, ":", option, example);
    const double start = range[0], step = range[2];
    // STOP is left out even where rounding puts the last step a hair short of it.
    const double count = step == 0 ? 0 : std::ceil((range[1] - start) / step - 1e-9);
    if (count < 1)
        throw UsageError("{} {} holds no angle: STEP must lead from START towards STOP, which is left out", option,
                         text);
    if (count > max_views)
        throw UsageError("{} {} gives more than {} views; use a larger step", option, text, max_views);
    std::vector<double> angles(static_cast<std::size_t>(count));
    for (std::size_t index = 0; index < angles.size(); ++index)
        angles[index] = start + static_cast<double>(index) * step;
    return angles;
}

void add_raw_options(Group group, io::Input& input) {
    io::RawFormat& raw = input.raw;
    group.text("--dims", "XxYxZ", "Voxels along each axis (default: from the file's name)",
               [&](const std::string& text) {
                   const std::vector<int> size = io::parse_sizes(text, 3, "--dims", "256x256x113");
                   raw.size = {size[0], size[1], size[2]};
               });
    group.choice<io::ScalarType>("--type", "Such as uint8, int16 or float32 (default: from the name)", raw.type)
        ->type_name("TYPE");
    group.text("--spacing", "X,Y,Z", "Voxel size in mm (default 1,1,1)", [&](const std::string& text) {
        const std::vector<double> spacing = io::parse_numbers(text, 3, ",x", "--spacing", "0.98,0.98,2.5");
        if (std::ranges::min(spacing) <= 0) throw UsageError("--spacing must be above 0");
        raw.spacing_mm = {spacing[0], spacing[1], spacing[2]};
    });
    group.choice<io::ByteOrder>("--byte-order", "Default little", raw.byte_order);
    group.text("--header-bytes", "N", "Bytes to skip before the voxels", [&](const std::string& text) {
        raw.header_bytes = text == "0" ? 0 : io::parse_sizes(text, 1, "--header-bytes", "512")[0];
    });
}

void add_rescale_options(Group group, io::Input& input) {
    const auto part = [&](const char* name, const char* help, double Rescale::* field) {
        group.text(name, "NUMBER", help, [&input, name, field](const std::string& text) {
            Rescale rescale = input.rescale.value_or(Rescale{});
            rescale.*field = io::parse_numbers(text, 1, "", name, "-1024")[0];
            if (rescale.slope == 0 || std::abs(rescale.*field) > 1e9) throw UsageError("{} cannot be {}", name, text);
            input.rescale = rescale;
        });
    };
    part("--slope", "For values that are not HU: HU = slope x value + intercept", &Rescale::slope);
    part("--intercept", "See --slope", &Rescale::intercept);
}

void add_angle_options(Group group, ShotRequest& request) {
    CLI::Option* view =
        group.choice<Side>("--view", "The side that the source is on, head up (default ap)", request.side);
    view->excludes(group.text("--gantry", "DEG", "IEC 61217 gantry angle; in render, START:STOP:STEP too",
                              [&](const std::string& text) { request.gantry_deg = parse_angles(text, "--gantry"); }));
    view->excludes(group.text("--couch", "DEG", "Couch angle, likewise",
                              [&](const std::string& text) { request.couch_deg = parse_angles(text, "--couch"); }));
    view->excludes(group.number("--collimator", "DEG", "Collimator angle", request.collimator_deg));
}

void add_beam_options(Group group, ShotRequest& request) {
    group.text("--isocenter", "X,Y,Z", "In patient mm, LPS (default: the volume's centre)",
               [&](const std::string& text) {
                   const std::vector<double> point = io::parse_numbers(text, 3, ",", "--isocenter", "0,-12.5,40");
                   request.isocenter_mm = {point[0], point[1], point[2]};
               });
    group.number("--sad", "MM", "Distance from source to isocenter (default 1000)", request.sad_mm);
    group.choice<PatientPosition>("--position", "How the patient lies (default: the DICOM header's, else HFS)",
                                  request.position);
    group.flag("--parallel", "Parallel rays instead of a cone", request.parallel);
}

void add_image_options(Group group, ShotRequest& request, const std::string& size_help) {
    group.text("--size", "WxH", size_help, [&](const std::string& text) {
        const std::vector<int> size = io::parse_sizes(text, 2, "--size", "1024x768");
        request.size = {size[0], size[1]};
    });
    group.number("--pixel", "MM", "Pixel size at the isocenter (default: fits the volume)", request.pixel_mm);
    group.number("--stop", "MM", "End rays this far beyond the isocenter plane (default: cross everything)",
                 request.stop_mm);
    group.text("--mode", "depth", "What a pixel holds", [](const std::string& mode) {
        if (mode != "depth") throw UsageError("--mode must be depth, not '{}'", mode);
    });
    group.choice<Interpolation>("--interpolation", "Trilinear density, or voxels as boxes (default linear)",
                                request.interpolation);
}

void add_display_options(Group group, Display& display) {
    group.choice<ColourMap>("--colours", "Colour map (default inferno)", display.colour_map);
    group.text("--window", "LOW,HIGH", "Depths in mm at the ends of the colour map (default: fits)",
               [&](const std::string& text) {
                   const std::vector<double> ends = io::parse_numbers(text, 2, ",:", "--window", "0,300");
                   if (ends[1] - ends[0] < min_window_mm || std::max(-ends[0], ends[1]) > max_distance_mm) {
                       throw UsageError("--window must rise by {:g} mm or more, and stay within {:g} mm", min_window_mm,
                                        max_distance_mm);
                   }
                   display.window_mm = glm::vec2(ends[0], ends[1]);
               });
    group.text("--contours", "MM", "Draw an iso-depth line at each multiple of this", [&](const std::string& text) {
        const double interval = io::parse_numbers(text, 1, "", "--contours", "25")[0];
        if (interval < 0 || interval > max_distance_mm)
            throw UsageError("--contours must be from 0 to {:g}", max_distance_mm);
        display.contour_mm = static_cast<float>(interval);
    });
    group.flag("--no-annotations", "Leave out the colour bar, letters, scale bar and caption", display.annotated,
               false);
}

void add_machine_options(Group group, Settings& settings) {
    group.choice<BackendKind>("--backend", "Where rays are cast (default: CUDA if it works)", settings.machine.backend);
    group.text("--block", "XxY|auto", "Threads of a CUDA block, or rays of a CPU tile", [&](const std::string& text) {
        if (text == "auto") return;
        const std::vector<int> sides = io::parse_sizes(text, 2, "--block", "16x16");
        const Block block(sides[0], sides[1]);
        if (const auto reason = why_illegal(block, {1, 1}, {})) throw UsageError("--block: {}", *reason);
        settings.block = block;
    });
    group.choice<Layout>("--layout", "GPU textures: lean is 3D alone; layered adds faster copies",
                         settings.machine.layout);
    const auto limit = std::make_shared<std::optional<tbb::global_control>>();
    group.text("--threads", "N", "CPU threads (default: all)", [limit](const std::string& text) {
        const int threads = io::parse_sizes(text, 1, "--threads", "4")[0];
        limit->emplace(tbb::global_control::max_allowed_parallelism,
                       std::min(threads, tbb::info::default_concurrency()));
    });
}

} // namespace

CLI::Option* add_input_options(CLI::App& command, Settings& settings) {
    Group group(command, "Input");
    group.text("--series", "N", "Series number or UID, where there are several",
               [&](const std::string& text) { settings.input.series = text; });
    group.flag("--fill-gaps", "Interpolate across missing slices", settings.input.fill_gaps);
    group.text("--calibration", "NAME|FILE",
               "HU to density: electron-density (default), stopping-power, none, or a file of two columns",
               [&](const std::string& text) { settings.calibration = text; });
    add_rescale_options(group, settings.input);
    add_raw_options({command, "Raw input"}, settings.input);
    return command
        .add_option("INPUT", settings.input.location,
                    "A DICOM folder, file or zip; NIfTI, NRRD, MetaImage or raw; phantom or phantom:XxYxZ")
        ->type_name("");
}

void add_picture_options(CLI::App& command, Settings& settings, const std::string& size_help) {
    add_angle_options({command, "Beam"}, settings.request);
    add_beam_options({command, "Beam"}, settings.request);
    add_image_options({command, "Image"}, settings.request, size_help);
    add_display_options({command, "Picture"}, settings.display);
    add_machine_options({command, "Machine"}, settings);
}

void add_orbit_options(CLI::App& command, Settings& settings) {
    add_beam_options({command, "Beam"}, settings.request);
    add_image_options({command, "Image"}, settings.request, "Image size in pixels (default 1024x1024)");
    add_machine_options({command, "Machine"}, settings);
}

void add_json_flag(CLI::App& command, bool& json) {
    Group(command, "Report").flag("--json", "Print one JSON object, and nothing else, on standard output", json);
}

} // namespace raydepth::app
