#include "app/viewer/saver.hpp"

#include "engine/measure.hpp"
#include "engine/provenance.hpp"
#include "engine/surface.hpp"
#include "io/maps/png.hpp"
#include "io/mesh_file.hpp"
#include "renderer/presenter.hpp"

namespace raydepth::app {

namespace fs = std::filesystem;

namespace {

void write_image(const fs::path& path, std::span<const float> pixels, const Scene& scene, const io::Provenance& about,
                 const Display& display) {
    const auto outlines = [&](const Shot& shot) { return outlines_of(*scene.study, scene.structures, shot); };
    io::write_maps(path, {pixels, {&scene.shot, 1}, about, display, outlines});
}

} // namespace

void Saver::report(State& state) {
    if (!saving_.finished()) return;
    try {
        state.say(saving_.take());
    } catch (const std::exception& error) {
        state.say(error.what(), true);
    }
}

void Saver::take_if_wanted(State& state) {
    if (saving_.active() || state.loader.is_busy() || state.is_revision_due) return;
    if (state.wants_screenshot && state.live.shows(state.request())) {
        state.wants_screenshot = false;
        save_picture(state);
    } else if (std::exchange(state.wants_depth_volume, false)) {
        state.say("Saving the depth volume...");
        save_depth_volume(state);
    } else if (const std::optional<Export> wanted = std::exchange(state.wanted_export, std::nullopt)) {
        state.say("Exporting...");
        save_export(state, *wanted);
    } else if (std::exchange(state.wants_mesh, false)) {
        state.say("Saving the mesh...");
        save_mesh(state);
    }
}

void Saver::save_picture(const State& state) {
    io::Provenance about = state.picture_provenance(state.shot.look);
    about.backend += fmt::format("; {}", state.live.path_name());
    saving_ = Job<std::string>::start([about, display = state.display(), scene = state.scene(),
                                       pixels = state.live.image().read_back()](const std::stop_token&) {
        std::vector<std::string> extensions{".png"};
        if (is_measure(about.quantity)) extensions.emplace_back(".mha");
        const auto write = [&](const fs::path& path) { write_image(path, pixels, scene, about, display); };
        const fs::path picture = io::write_under_new_name(extensions, write).front();
        return fmt::format("Saved {}{} in {}", picture.filename().string(), extensions.size() > 1 ? " and .mha" : "",
                           picture.parent_path().string());
    });
}

void Saver::save_export(const State& state, const Export& wanted) {
    Scene scene = state.scene();
    scene.shot = scene.shot.resized(wanted.size);
    scene.shot.look = io::look_to_save(scene.shot.look, wanted.path);
    Display display = state.display();
    display.annotated = wanted.annotated;
    saving_ = Job<std::string>::start([about = state.picture_provenance(scene.shot.look), scene, display,
                                       path = wanted.path, launch = state.launch](const std::stop_token& /*stop*/) {
        Buffer<float> pixels(scene.shot.pixel_count());
        measure_maps(*scene.study, {&scene.shot, 1}, launch, pixels.span());
        write_image(path, pixels.span(), scene, about, display);
        return fmt::format("Saved {}, {} pixels", fs::absolute(path).string(), size_text(scene.shot.size));
    });
}

void Saver::save_mesh(const State& state) {
    saving_ = Job<std::string>::start(
        [study = state.study, level_hu = state.shot.look.level_hu](const std::stop_token& /*stop*/) {
            const Engine& engine = study->engine();
            const Mesh mesh = make_surface(engine.scenery()->values, level_hu, engine.crop(), study->machine()).mesh;
            const auto write = [&](const fs::path& path) {
                io::write_mesh(path, mesh, mesh_options(study->request(), level_hu));
            };
            return fmt::format("Saved {}, {} triangles", io::write_under_new_name({".stl"}, write).front().string(),
                               mesh.triangles.size());
        });
}

void Saver::save_depth_volume(const State& state) {
    const bool sweeps = state.engine->sweeps(state.shot, state.study->grid());
    saving_ = Job<std::string>::start([about = state.provenance(sweeps ? "" : size_text(state.voxel_block)),
                                       study = state.study, shot = state.shot,
                                       block = state.voxel_block](const std::stop_token& stop) {
        Progress progress;
        const std::stop_callback pass_on(stop, [&] { progress.cancel(); });
        Buffer<float> depth_mm(study->grid().voxel_count());
        const double ms = measure_grid(*study, shot, study->grid(), block, depth_mm.span(), progress);
        const auto write = [&](const fs::path& path) {
            io::write_volume(path, depth_mm.span(), study->grid(), shot, about);
        };
        return fmt::format("Saved {}, cast in {:.2f} ms", io::write_under_new_name({".nrrd"}, write).front().string(),
                           ms);
    });
}

void save_window(const fs::path& path, glm::ivec2 size) {
    io::Picture picture(size);
    renderer::read_window(size, picture.pixels);
    io::OutputFile file(path);
    io::write_png(file, picture);
    file.commit();
}

} // namespace raydepth::app
