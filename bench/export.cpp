#include "bench/export.hpp"

#include "bench/workload.hpp"
#include "io/json.hpp"
#include "io/output_file.hpp"

namespace raydepth::bench {

using io::Json;
using io::to_json;

namespace {

Json presets() {
    Json all;
    for (const char* name : names_of<Preset>)
        all[name] = transfer_text(transfer_of(from_name<Preset>(name).value_or(Preset::bone)));
    return all;
}

void export_hu(const Volume& volume, const std::filesystem::path& path) {
    Buffer<std::int16_t> hu(volume.grid.voxel_count());
    const auto whole = [](float value) {
        return static_cast<std::int16_t>(std::clamp(std::rint(value), -32768.0F, 32767.0F));
    };
    std::visit([&](const auto& values) { std::ranges::transform(values.span(), hu.data(), whole); }, volume.values);
    io::OutputFile file(path);
    file.write(std::as_bytes(hu.span()));
    file.commit();
}

} // namespace

void export_workload(const Engine& engine, std::span<const Shot> shots, const std::filesystem::path& folder) {
    Json views = Json::array();
    for (Shot shot : shots) {
        Json view{{"source_mm", to_json(shot.source_mm())},
                  {"right", to_json(shot.orientation().right)},
                  {"up", to_json(shot.orientation().up)}};
        for (const Interpolation interpolation : {Interpolation::linear, Interpolation::nearest}) {
            shot.interpolation = interpolation;
            Json& exact = view[name_of(interpolation)] = Json::array();
            for (const ExactPixel& pixel : exact_pixels(engine, shot, checked_pixels, views.size()))
                exact.push_back({pixel.index, pixel.depth_mm});
        }
        views.push_back(view);
    }
    // The first view lies in the axial plane, as a gantry's does.
    Shot beam = shots.front();
    beam.interpolation = Interpolation::nearest;
    Json volume{{"source_mm", to_json(beam.source_mm())}, {"nearest", Json::array()}};
    for (const ExactPixel& voxel : exact_voxels(engine, beam, checked_voxels))
        volume["nearest"].push_back({voxel.index, voxel.depth_mm});
    const Grid& grid = engine.volume().grid;
    const Json workload{{"voxels", to_json(grid.size)},
                        {"steps_mm", {to_json(grid.steps_mm[0]), to_json(grid.steps_mm[1]), to_json(grid.steps_mm[2])}},
                        {"origin_mm", to_json(grid.origin_mm)},
                        {"isocenter_mm", to_json(shots.front().isocenter_mm)},
                        {"size", to_json(shots.front().size)},
                        {"pixel_mm", shots.front().pixel_mm},
                        {"presets", presets()},
                        {"views", views},
                        {"volume", volume}};

    io::OutputFile densities(folder / "density.raw"), description(folder / "workload.json");
    densities.write(std::as_bytes(float_densities(engine).span()));
    description.write(workload.dump());
    densities.commit();
    description.commit();
    export_hu(engine.volume(), folder / "hu.raw");
}

} // namespace raydepth::bench
