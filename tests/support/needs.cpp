#include "tests/support/needs.hpp"

#include "io/calibration_file.hpp"
#include "tests/support/process.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace raydepth::test {

namespace fs = std::filesystem;

namespace {

std::vector<float> poisoned(const Shot& shot, std::size_t count, const std::function<void(std::span<float>)>& fill) {
    constexpr std::ptrdiff_t fence = 64;
    std::vector<float> fenced(count + 2 * fence, NAN);
    fill(std::span(fenced).subspan(fence, count));
    const auto is_nan = [](float value) { return std::isnan(value); };
    EXPECT_EQ(std::count_if(fenced.begin(), fenced.begin() + fence, is_nan) +
                  std::count_if(fenced.end() - fence, fenced.end(), is_nan),
              2 * fence);
    fenced.resize(fence + count);
    fenced.erase(fenced.begin(), fenced.begin() + fence);
    EXPECT_EQ(std::ranges::count_if(fenced, is_nan), 0) << "values were left unwritten: " << shot.as_options();
    return fenced;
}

} // namespace

bool is_required(std::string_view need) {
    const char* required = std::getenv("RAYDEPTH_TEST_REQUIRE");
    return required != nullptr && std::string_view(required).find(need) != std::string_view::npos;
}

fs::path program_folder() {
    return fs::canonical("/proc/self/exe").parent_path();
}

fs::path real_data(const std::string& name) {
    const char* setting = std::getenv("RAYDEPTH_DATA");
    const fs::path folder = fs::absolute(setting != nullptr ? setting : RAYDEPTH_DEFAULT_DATA);
    if (fs::exists(folder / name)) return folder / name;

    const std::string set = name.substr(0, name.find('/'));
    const fs::path unpacked = program_folder() / "real-data";
    for (const char* ending : {".tar.gz", ".tar.xz"}) {
        const fs::path archive = folder / (set + ending);
        if (!fs::exists(archive)) continue;
        if (!fs::exists(unpacked / set)) {
            // Unpacked aside and then renamed, as other tests may be running.
            fs::create_directories(unpacked);
            const Scratch aside(unpacked);
            if (run({"tar", "xf", archive, "-C", aside.path()}).status != 0)
                throw Error("{} cannot be unpacked", archive.string());
            std::error_code lost_the_race;
            fs::rename(aside / set, unpacked / set, lost_the_race);
        }
        return unpacked / name;
    }
    return {};
}

void OnEachBackend::SetUp() {
    if (GetParam().machine.backend == BackendKind::cpu) return;
    RAYDEPTH_NEED_GPU();
}

Engine OnEachBackend::engine_for(Volume volume, const char* calibration) {
    return {std::make_shared<const Volume>(std::move(volume)), io::read_calibration(calibration), GetParam().machine};
}

std::vector<float> render_poisoned(const Engine& engine, const Shot& shot, Block block) {
    return poisoned(shot, shot.pixel_count(), [&](std::span<float> image) { engine.render(shot, {block}, image); });
}

std::vector<float> depth_volume_poisoned(const Engine& engine, const Shot& shot, VoxelBlock block) {
    const Grid& grid = engine.volume().grid;
    Progress progress;
    return poisoned(shot, grid.voxel_count(),
                    [&](std::span<float> voxels) { engine.depth_to(shot, grid, block, voxels, progress); });
}

} // namespace raydepth::test
