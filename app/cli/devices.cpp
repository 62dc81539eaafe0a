#include "app/cli/commands.hpp"
#include "app/cli/options.hpp"
#include "app/cli/report.hpp"
#include "engine/machine.hpp"

namespace raydepth::app {
namespace {

void print_text(const Hardware& hardware) {
    for (const cuda::Device& gpu : hardware.gpus) {
        const BlockLimits& limits = gpu.limits;
        fmt::print("CUDA {}  {}: compute capability {}, {} multiprocessors, {:.1f} GiB\n", gpu.index, gpu.name,
                   gpu.compute_capability, gpu.multiprocessors, static_cast<double>(gpu.memory_bytes) / (1 << 30));
        fmt::print("        blocks up to {} threads and {}x{}, grids up to {}x{}, 3D textures up to {}x{}x{}\n",
                   limits.threads, limits.shape.x, limits.shape.y, limits.grid.x, limits.grid.y, gpu.max_texture_3d.x,
                   gpu.max_texture_3d.y, gpu.max_texture_3d.z);
    }
    if (hardware.gpus.empty()) fmt::print("CUDA    none: {}\n", hardware.why_no_gpu);
    fmt::print("CPU     {}\n", hardware.cpu);
}

Json report(const Hardware& hardware) {
    Json gpus = Json::array();
    for (const cuda::Device& gpu : hardware.gpus) {
        gpus.push_back({{"index", gpu.index},
                        {"name", gpu.name},
                        {"compute_capability", gpu.compute_capability},
                        {"multiprocessors", gpu.multiprocessors},
                        {"memory_bytes", gpu.memory_bytes},
                        {"max_block_threads", gpu.limits.threads},
                        {"max_block", to_json(gpu.limits.shape)},
                        {"max_grid", to_json(gpu.limits.grid)},
                        {"max_texture_3d", to_json(gpu.max_texture_3d)},
                        {"max_texture_layered", to_json(gpu.max_texture_layered)}});
    }
    return {{"cuda", gpus}, {"why_no_cuda", gpus.empty() ? Json(hardware.why_no_gpu) : Json()}, {"cpu", hardware.cpu}};
}

} // namespace

void add_devices(CLI::App& app) {
    const auto json = std::make_shared<bool>();
    CLI::App& command =
        *app.add_subcommand("devices", "List the GPUs and the CPU, with their limits")->group("Commands");
    add_json_flag(command, *json);
    command.footer("Examples:\n  raydepth devices\n  raydepth devices --json");
    command.callback([json] { *json ? print_json(report(find_hardware())) : print_text(find_hardware()); });
}

} // namespace raydepth::app
