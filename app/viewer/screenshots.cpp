#include "app/viewer/screenshots.hpp"

#include "engine/measure.hpp"
#include "io/maps/png.hpp"
#include "renderer/presenter.hpp"

namespace raydepth::app {

namespace fs = std::filesystem;

void Screenshots::report(State& state) {
    if (!saving_.finished()) return;
    try {
        state.say(saving_.take());
    } catch (const std::exception& error) {
        state.say(error.what(), true);
    }
}

void Screenshots::take_if_wanted(State& state) {
    if (saving_.active() || state.loader.is_busy()) return;
    if (state.wants_screenshot && state.live.shows(state.request())) {
        state.wants_screenshot = false;
        save_picture(state);
    } else if (std::exchange(state.wants_depth_volume, false)) {
        state.say("Saving the depth volume...");
        save_depth_volume(state);
    }
}

void Screenshots::save_picture(const State& state) {
    io::Provenance about = state.provenance(size_text(state.launch.block));
    about.backend += fmt::format("; {}", state.live.path_name());
    saving_ = Job<std::string>::start([about, display = state.settings.display, scene = state.scene(),
                                       depth_mm = state.live.image().read_back()](const std::stop_token&) {
        const io::Maps maps{depth_mm, {&scene.shot, 1}, about, display, [&](const Shot& shot) {
                                return outlines_of(*scene.study, scene.structures, shot);
                            }};
        const fs::path picture = io::write_under_new_name({".png", ".mha"}, [&](const fs::path& path) {
                                     io::write_maps(path, maps);
                                 }).front();
        return fmt::format("Saved {} and .mha in {}", picture.filename().string(), picture.parent_path().string());
    });
}

void Screenshots::save_depth_volume(const State& state) {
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
