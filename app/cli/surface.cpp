#include "engine/surface.hpp"

#include "app/cli/commands.hpp"
#include "app/cli/look_options.hpp"
#include "app/cli/option_group.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "app/cli/study_options.hpp"
#include "engine/provenance.hpp"
#include "io/mesh_file.hpp"

namespace raydepth::app {
namespace {

struct Arguments : SavingArguments {
    std::optional<double> level;
};

struct Outcome {
    Surface surface;
    double level;
    std::vector<std::string> notes;
};

Outcome make_and_write(const Arguments& arguments, Progress& progress) {
    const StudyRequest& request = arguments.settings.study;
    [[maybe_unused]] const std::future<void> starting = start_gpu(arguments.settings.machine);
    Volume volume = io::read_volume(request.input, progress);
    const ValueRange range = value_range(volume);
    if (volume.not_hu && !arguments.level) {
        throw Error("{}: the values are not HU, so give a --level among them; they run from {:g} to {:g}",
                    request.input.location, range.lowest, range.highest);
    }
    if (volume.not_hu) volume.notes.emplace_back("the values are not HU, so --level is taken as one of them");
    std::shared_ptr<const Mask> body;
    if (!request.body.empty())
        body = Records::read(request.input, volume, "", request.structure_set)
                   .structure(request.body, volume.grid, progress)
                   .mask;
    progress.begin("Marching cubes", 0);
    const double level = arguments.level.value_or(Look{}.level_hu);
    const VoxelBox crop = request.crop.value_or(Crop{}).voxels_of(volume.grid);
    Outcome outcome{make_surface(ValueGrid(volume, range, body.get()), level, crop, arguments.settings.machine), level,
                    volume.notes};
    progress.begin("Writing", 0);
    io::write_mesh(arguments.output, outcome.surface.mesh, mesh_options(request, level));
    return outcome;
}

void save_surface(const Arguments& arguments) {
    require_within("--level", arguments.level.value_or(0), -farthest_hu, farthest_hu);
    if (arguments.settings.study.calibration)
        throw UsageError("a surface lies at a level of the CT's own values, and takes no --calibration");
    io::check_mesh_path(arguments.output);
    arguments.settings.study.refuse_to_replace(arguments.output);
    const auto [surface, level, notes] =
        with_progress([&](Progress& progress) { return make_and_write(arguments, progress); });
    if (!surface.why_cpu.empty()) tell("using the CPU, as " + surface.why_cpu);
    for (const std::string& note : notes) tell(note);
    const Mesh& mesh = surface.mesh;
    if (!arguments.json) {
        tell(fmt::format(
            "wrote {}: {} triangles on {} vertices at level {:g}, in patient mm (LPS); made in {:.2f} ms on the {}",
            arguments.output, mesh.triangles.size(), mesh.vertices_mm.size(), level, mesh.making_ms,
            surface.backend == BackendKind::cuda ? "GPU" : "CPU"));
        return;
    }
    print_json({{"files", {arguments.output}},
                {"units", "mm"},
                {"space", "LPS"},
                {"level", level},
                {"vertices", mesh.vertices_mm.size()},
                {"triangles", mesh.triangles.size()},
                {"meshing_ms", mesh.making_ms},
                {"backend", name_of(surface.backend)},
                {"notes", notes}});
}

} // namespace

void add_surface(CLI::App& app) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command = add_saving_command(app, "surface", "Save the closed surface at one level, by marching cubes",
                                           ".stl or .ply, binary, in patient mm (LPS)", *arguments);
    command.get_option("--calibration")->group("");
    add_crop_option(command, arguments->settings.study.crop);
    Group(command, "Surface")
        .number("--level", "HU", "Voxels that reach it are inside (default 300)", arguments->level);
    add_body_options(command, arguments->settings.study);
    add_backend_options(command, arguments->settings.machine);
    add_json_flag(command, arguments->json);
    command.footer("Examples:\n"
                   "  raydepth surface ct/ -o bone.stl\n"
                   "  raydepth surface ct/ --level -400 --crop :,:120,: -o skin.ply\n"
                   "  raydepth surface scan_256x256x256_uint8.raw --level 90 -o scan.stl");
    command.callback([arguments] { save_surface(*arguments); });
}

} // namespace raydepth::app
