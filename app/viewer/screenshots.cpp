#include "app/viewer/screenshots.hpp"

#include "io/maps/maps.hpp"
#include "io/maps/png.hpp"
#include "renderer/presenter.hpp"

namespace raydepth::app {

namespace fs = std::filesystem;

void Screenshots::report(State& state) {
    if (!saving_.finished()) return;
    try {
        const fs::path picture = saving_.take().front();
        state.say(fmt::format("Saved {} and .mha in {}", picture.filename().string(), picture.parent_path().string()));
    } catch (const std::exception& error) {
        state.say(error.what(), true);
    }
}

void Screenshots::take_if_wanted(State& state) {
    if (!state.wants_screenshot || saving_.active() || !state.live.shows(state.request())) return;
    state.wants_screenshot = false;

    const io::Maps about{.calibration = state.engine->calibration().name(),
                         .input_options = state.settings.input.as_options(),
                         .backend =
                             fmt::format("{}; {}", state.engine->describe(state.launch.block), state.live.path_name()),
                         .display = state.settings.display};
    saving_ = Job<std::vector<fs::path>>::start([about, shot = state.shot,
                                                 depth_mm = state.live.image().read_back()](const std::stop_token&) {
        io::Maps maps = about;
        maps.depth_mm = depth_mm;
        maps.shots = {&shot, 1};
        return io::write_under_new_name({".png", ".mha"}, [&](const fs::path& path) { io::write_maps(path, maps); });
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
