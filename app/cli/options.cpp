#include "app/cli/options.hpp"

#include "app/cli/look_options.hpp"
#include "app/cli/option_group.hpp"
#include "app/cli/study_options.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace raydepth::app {
namespace {

constexpr const char* image_size_help = "Image size in pixels (default 1024x1024)";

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
            rescale.validate();
            input.rescale = rescale;
        });
    };
    part("--slope", "For values that are not HU: HU = slope x value + intercept", &Rescale::slope);
    part("--intercept", "See --slope", &Rescale::intercept);
}

void add_angle_options(Group group, ShotRequest& request, bool has_view) {
    CLI::Option* gantry =
        group.text("--gantry", "DEG", "IEC 61217 gantry angle; in render and angles, START:STOP:STEP too",
                   [&](const std::string& text) { request.gantry_deg = parse_angles(text, "--gantry"); });
    CLI::Option* couch = group.text("--couch", "DEG", "Couch angle, likewise", [&](const std::string& text) {
        request.couch_deg = parse_angles(text, "--couch");
    });
    if (!has_view) return;
    CLI::Option* collimator = group.number("--collimator", "DEG", "Collimator angle", request.collimator_deg);
    group.choice<Side>("--view", "The side that the source is on, head up", request.side)
        ->excludes(gantry, couch, collimator);
}

void add_beam_options(Group group, ShotRequest& request) {
    group.point("--isocenter", "In patient mm, LPS (default: the plan's, else the volume's centre)",
                request.isocenter_mm);
    group.number("--sad", "MM", "Distance from source to isocenter (default: the plan's, else 1000)", request.sad_mm);
    group.choice<PatientPosition>("--position", "How the patient lies (default: the plan's, the CT's, else HFS)",
                                  request.position);
    group.flag("--parallel", "Parallel rays instead of a cone", request.parallel);
    group.choice<Interpolation>("--interpolation", "Trilinear density, or voxels as boxes (default linear)",
                                request.interpolation);
}

void add_image_options(Group group, ShotRequest& request, const std::string& size_help) {
    group.text("--size", "WxH", size_help, [&](const std::string& text) {
        const std::vector<int> size = io::parse_sizes(text, 2, "--size", "1024x768");
        request.size = {size[0], size[1]};
    });
    group.number("--pixel", "MM", "Pixel size at the isocenter (default: fits the volume)", request.pixel_mm);
    group.number("--stop", "MM", "End rays this far beyond the isocenter plane (default: cross everything)",
                 request.stop_mm);
}

/// `flat` says whether XxY is taken as the block of an image, and `deep` whether XxYxZ is taken.
void add_block_option(Group group, Settings& settings, bool flat, bool deep) {
    const std::string shapes = fmt::format("{}{}auto", flat ? "XxY|" : "", deep ? "XxYxZ|" : "");
    group.text("--block", shapes, "Threads of a CUDA block, or rays of a CPU tile",
               [&settings, flat, deep](const std::string& text) {
                   if (text == "auto") return;
                   const bool has_z = deep && io::split(text, "xX,").size() != 2;
                   const std::vector<int> sides =
                       io::parse_sizes(text, has_z ? 3 : 2, "--block", flat ? "16x16" : "8x8x4");
                   const VoxelBlock block(sides[0], sides[1], has_z ? sides[2] : 1);
                   const auto reason =
                       has_z ? why_illegal(block, glm::ivec3(1), {}) : why_illegal(Block(block), glm::ivec2(1), {});
                   if (reason) throw UsageError("--block: {}", *reason);
                   if (flat && !has_z) {
                       settings.block = block;
                   } else {
                       settings.voxel_block = block;
                   }
               });
}

void add_machine_options(CLI::App& command, Machine& machine) {
    add_backend_options(command, machine);
    Group(command, "Machine")
        .choice<Layout>("--layout", "GPU textures: lean is 3D alone; layered adds faster copies", machine.layout);
}

} // namespace

CLI::Option* add_input_options(CLI::App& command, Settings& settings) {
    Group group(command, "Input");
    io::Input& input = settings.study.input;
    group.text("--series", "N", "Series number or UID, where there are several",
               [&](const std::string& text) { input.series = text; });
    group.flag("--fill-gaps", "Interpolate across missing slices", input.fill_gaps);
    group.word("--calibration", "NAME|FILE",
               "HU to density: electron-density (default), stopping-power (default with an ion beam), none, or a file "
               "of two columns",
               settings.study.calibration);
    add_rescale_options(group, input);
    add_raw_options({command, "Raw input"}, input);
    return command
        .add_option("INPUT", input.location,
                    "A DICOM folder, file or zip; NIfTI, NRRD, MetaImage or raw; phantom or phantom:XxYxZ")
        ->type_name("");
}

CLI::App& add_saving_command(CLI::App& app, const std::string& name, const std::string& purpose,
                             const std::string& formats, SavingArguments& arguments) {
    CLI::App& command = *app.add_subcommand(name, purpose)->group("Commands");
    command.add_option("-o,--output", arguments.output, formats)->type_name("OUT")->required();
    add_input_options(command, arguments.settings)->required();
    return command;
}

void add_picture_options(CLI::App& command, Settings& settings, bool for_viewer) {
    add_angle_options({command, "Beam"}, settings.request, true);
    add_beam_options({command, "Beam"}, settings.request);
    add_crop_option(command, settings.study.crop);
    add_study_options(command, settings.study);
    add_image_options({command, "Image"}, settings.request, for_viewer ? "Window size in pixels" : image_size_help);
    Group(command, "Image")
        .choice<DepthTo>("--to", "End rays on the near or far surface of --structure", settings.study.depth_to);
    add_look_options(command, settings.request.look);
    add_display_options(command, settings.display);
    command.get_option("--colours")->excludes("--compare", "--shift");
    add_machine_options(command, settings.machine);
    add_block_option({command, "Machine"}, settings, true, for_viewer);
}

void add_voxel_options(CLI::App& command, Settings& settings, bool for_one_direction) {
    add_angle_options({command, "Beam"}, settings.request, for_one_direction);
    add_beam_options({command, "Beam"}, settings.request);
    add_crop_option(command, settings.study.crop);
    add_study_options(command, settings.study);
    add_machine_options(command, settings.machine);
    if (for_one_direction) add_block_option({command, "Machine"}, settings, false, true);
}

void add_orbit_options(CLI::App& command, Settings& settings) {
    add_beam_options({command, "Beam"}, settings.request);
    add_image_options({command, "Image"}, settings.request, image_size_help);
    add_look_options(command, settings.request.look);
    add_machine_options(command, settings.machine);
    add_block_option({command, "Machine"}, settings, true, false);
}

void add_backend_options(CLI::App& command, Machine& machine) {
    Group group(command, "Machine");
    group.choice<BackendKind>("--backend", "Where the work is done (default: CUDA if it works)", machine.backend);
    const auto limit = std::make_shared<std::optional<tbb::global_control>>();
    group.text("--threads", "N", "CPU threads (default: all)", [limit](const std::string& text) {
        const int threads = io::parse_sizes(text, 1, "--threads", "4")[0];
        limit->emplace(tbb::global_control::max_allowed_parallelism,
                       std::min(threads, tbb::info::default_concurrency()));
    });
}

void add_statistic_option(CLI::App& command, Statistic& statistic) {
    Group(command, "Picture").choice<Statistic>("--show", "What the heat map shows (default mean)", statistic);
}

void add_json_flag(CLI::App& command, bool& json) {
    Group(command, "Report").flag("--json", "Print one JSON object, and nothing else, on standard output", json);
}

} // namespace raydepth::app
