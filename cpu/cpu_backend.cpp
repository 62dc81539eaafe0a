#include "cpu/cpu_backend.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "cpu/cast_tile.hpp"

#include <glm/common.hpp>
#include <tbb/blocked_range2d.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace raydepth::cpu {
namespace {

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(DensityGrid density) : density_(std::move(density)), air_(map_air(density_)) {}

    std::string device_name() const override { return cpu::device_name(); }
    BlockLimits limits() const override { return {}; }
    Block preferred_block() const override { return {16, 16}; }

    double cast(const RayField& rays, const Launch& launch, std::span<float> depth_mm,
                const std::stop_token& stop) override {
        const Stopwatch watch;
        const glm::ivec2 image(rays.width, rays.height);
        const glm::ivec2 grid = grid_covering(image, launch.block);
        tbb::parallel_for(tbb::blocked_range2d<int>(0, grid.y, 0, grid.x), [&](const tbb::blocked_range2d<int>& tiles) {
            for (int y = tiles.rows().begin(); y < tiles.rows().end(); ++y) {
                for (int x = tiles.cols().begin(); x < tiles.cols().end() && !stop.stop_requested(); ++x) {
                    const glm::ivec2 begin = glm::ivec2(x, y) * launch.block;
                    cast_tile(density_, air_, rays, begin, glm::min(begin + launch.block, image), depth_mm.data());
                }
            }
        });
        return watch.elapsed_ms();
    }

    std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override {
        throw GpuError("the CPU back end writes to host memory");
    }

private:
    DensityGrid density_;
    std::array<AirMap, 3> air_;
};

} // namespace

std::unique_ptr<Backend> make_backend(DensityGrid density) {
    return std::make_unique<CpuBackend>(std::move(density));
}

std::string device_name() {
    const std::size_t threads =
        std::min<std::size_t>(tbb::info::default_concurrency(),
                              tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    return fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s", instruction_set());
}

} // namespace raydepth::cpu
