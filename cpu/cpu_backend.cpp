#include "cpu/cpu_backend.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "cpu/cast_tile.hpp"
#include "cpu/sight_tile.hpp"
#include "cpu/slice_stacks.hpp"
#include "cpu/voxel_depths.hpp"
#include "cpu/warp.hpp"

#include <glm/common.hpp>
#include <tbb/blocked_range2d.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace raydepth::cpu {
namespace {

/// A swept pixel that may be wrong by more than this gets a ray of its own.
constexpr float sweep_tolerance_mm = 1;

std::size_t thread_count() {
    return std::min<std::size_t>(tbb::info::default_concurrency(),
                                 tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

/// Whether so many `nearest` rays run along x that the turned copy saves more time than it takes to make.
bool repays_turning(const RayField& rays) {
    constexpr double fewest_pixels = 250'000;
    const Ray central{.direction = rays.central_direction};
    return rays.nearest && static_cast<double>(rays.width) * rays.height >= fewest_pixels && major_axis(central) == 0;
}

/// One picture in the making.
struct Frame {
    const RayField& rays;
    const Sight* sight;
    Launch launch;
    const std::stop_token& stop;
    std::span<float> pixels;
    BlockMap* map = nullptr; ///< Set if tiles are to be timed.

    float* row(int index) const { return &pixels[static_cast<std::size_t>(index) * rays.width]; }

    /// Calls `work(begin, end)` for each tile of `size` on all threads. Their times go into `map` from `first_number`.
    template <class Work>
    void for_each_tile(glm::ivec2 size, std::size_t first_number, Work work) const {
        const glm::ivec2 grid = grid_covering(size, launch.block);
        if (map != nullptr)
            map->microseconds.resize(
                std::max(map->microseconds.size(), first_number + grid.x * static_cast<std::size_t>(grid.y)));
        tbb::parallel_for(tbb::blocked_range2d<int>(0, grid.y, 0, grid.x), [&](const tbb::blocked_range2d<int>& tiles) {
            for (int y = tiles.rows().begin(); y < tiles.rows().end(); ++y) {
                for (int x = tiles.cols().begin(); x < tiles.cols().end() && !stop.stop_requested(); ++x) {
                    const std::optional<Stopwatch> watch = map != nullptr ? std::optional(Stopwatch()) : std::nullopt;
                    const glm::ivec2 begin = glm::ivec2(x, y) * launch.block;
                    work(begin, glm::min(begin + launch.block, size));
                    if (watch)
                        map->microseconds[first_number + y * static_cast<std::size_t>(grid.x) + x] =
                            static_cast<float>(1000 * watch->elapsed_ms());
                }
            }
        });
    }
};

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(DensityGrid density) : density_(std::move(density)), air_(density_), stacks_(density_) {}

    std::string device_name() const override { return cpu::device_name(); }
    BlockLimits limits() const override { return {}; }
    /// Wide tiles prepare less often, but leave too few for many threads to share.
    Block preferred_block(std::size_t /*views*/) const override { return {thread_count() > 4 ? 16 : 32, 8}; }

    VoxelBlock preferred_voxel_block() const override { return {16, 8, 4}; }
    std::size_t preferred_batch() const override { return 2 * thread_count(); }

    double cast(std::span<const RayField> views, const MaybeSight& sight, const Launch& launch, std::span<float> pixels,
                const std::stop_token& stop) override {
        const std::size_t count = static_cast<std::size_t>(views.front().width) * views.front().height;
        std::vector<float> unwanted(pixels.empty() ? count : 0);
        double total_ms = 0;
        for (std::size_t view = 0; view < views.size(); ++view) {
            total_ms += fill({views[view], sight.get(), launch, stop,
                              pixels.empty() ? unwanted : pixels.subspan(view * count, count)});
        }
        return total_ms;
    }

    PendingTime cast(const RayField& /*rays*/, const MaybeSight& /*sight*/, const Launch& /*launch*/,
                     SharedBuffer& /*buffer*/) override {
        refuse_to_share();
    }

    double cast_to(const PointRays& beam, const PointGrid& points, VoxelBlock block, std::span<float> depth_mm,
                   const std::stop_token& stop) override {
        Buffer<float> unwanted(depth_mm.empty() ? points.count() : 0);
        const Stopwatch watch;
        cast_to_grid(plain_voxels(), beam, points, block, depth_mm.empty() ? unwanted.span() : depth_mm, stop);
        return watch.elapsed_ms();
    }

    void cast_to(const PointRays& beam, std::span<const Float3> points, std::span<float> depth_mm) override {
        tbb::parallel_for(std::size_t{0}, points.size(),
                          [&](std::size_t at) { depth_mm[at] = cpu::cast_to(plain_voxels(), beam, points[at]); });
    }

    double sweep(const PointRays& beam, std::span<const VoxelPyramid> pyramids, std::span<float> depth_mm) override {
        const VoxelBox box{.size = density_.size()};
        Buffer<float> unwanted(depth_mm.empty() ? box.voxel_count() : 0);
        const Stopwatch watch;
        sweep_box(plain_voxels(), stacks_, beam, pyramids, box, depth_mm.empty() ? unwanted.span() : depth_mm);
        return watch.elapsed_ms();
    }

    std::vector<DepthStats> summarise(std::span<const PointRays> beams, const Mask& mask) override {
        std::vector<DepthStats> stats(beams.size());
        tbb::parallel_for(std::size_t{0}, beams.size(), [&](std::size_t at) {
            stats[at] = summarise_mask(plain_voxels(), stacks_, beams[at], mask);
        });
        return stats;
    }

    BlockMap map_blocks(const RayField& rays, const MaybeSight& sight, Block block,
                        const std::stop_token& stop) override {
        BlockMap map = image_tiling({rays.width, rays.height}, block);
        std::vector<float> unwanted(map.block_of_pixel.size());
        fill({rays, sight.get(), {block}, stop, unwanted, &map});
        return map;
    }

    std::vector<glm::ivec2> lattices(const RayField& rays) const override {
        std::vector<glm::ivec2> sizes;
        for (const Lattice& lattice : plan_lattices(rays, false))
            sizes.push_back(grid_covering(lattice.size, cell_rays));
        return sizes;
    }

    std::unique_ptr<SharedBuffer> share(unsigned /*gl_buffer*/) override { refuse_to_share(); }

private:
    [[noreturn]] static void refuse_to_share() { throw GpuError("the CPU back end writes to host memory"); }
    Voxels plain_voxels() const { return {&density_, &air_, nullptr}; }

    double fill(const Frame& frame) {
        if (frame.sight == nullptr) return sum_densities(frame);
        const Stopwatch watch;
        frame.for_each_tile({frame.rays.width, frame.rays.height}, 0, [&](glm::ivec2 begin, glm::ivec2 end) {
            cast_sight_tile(*frame.sight, plain_voxels(), frame.rays, frame.launch.draft, begin, end,
                            frame.pixels.data());
        });
        return watch.elapsed_ms();
    }

    /// Sweeps what is worth sweeping, and casts a ray for every pixel that is still NaN.
    double sum_densities(const Frame& frame) {
        const RayField& rays = frame.rays;
        const std::vector<Lattice> lattices = plan_lattices(rays, frame.launch.draft);
        // A stack that is made on first use belongs to loading, and would mislead whoever reads this frame's time.
        for (const Lattice& lattice : lattices) stacks_.across(lattice.major);
        const bool turns = repays_turning(rays);
        const SliceStack across_x = turns ? stacks_.across(0) : SliceStack{};
        const Voxels voxels{&density_, &air_, turns ? &across_x : nullptr};
        const Stopwatch watch;
        tbb::parallel_for(0, rays.height, [&](int row) { std::fill_n(frame.row(row), rays.width, NAN); });
        for (const Lattice& lattice : lattices) sweep_image(frame, lattice);
        frame.for_each_tile({rays.width, rays.height}, 0, [&](glm::ivec2 begin, glm::ivec2 end) {
            cast_tile(voxels, rays, begin, end, frame.pixels.data());
        });
        return watch.elapsed_ms();
    }

    void sweep_image(const Frame& frame, const Lattice& lattice) {
        const RayField& rays = frame.rays;
        const SliceStack slices = stacks_.across(lattice.major);
        const LatticeEnds ends(lattice, rays);
        LatticeValues raw(lattice);
        const std::size_t first_tile = frame.map != nullptr ? frame.map->microseconds.size() : 0;
        frame.for_each_tile(raw.cells(), first_tile, [&](glm::ivec2 begin, glm::ivec2 end) {
            sweep_tile(slices, lattice, ends, begin, end, raw);
        });
        if (frame.stop.stop_requested()) return;

        SweptLattice swept(lattice);
        tbb::parallel_for(0, lattice.size.y, [&](int row) { refine_row(raw, row, swept); });
        const float tolerance_mm = frame.launch.draft ? HUGE_VALF : sweep_tolerance_mm;
        tbb::parallel_for(0, rays.height, [&](int row) {
            warp_row(swept, rays, rays.gain * density_.full_scale() / top_level, rays.gain * tolerance_mm, row,
                     frame.row(row));
            if (frame.map == nullptr) return;
            number_tiles(lattice, rays, frame.launch.block, static_cast<int>(first_tile), row,
                         &frame.map->block_of_pixel[static_cast<std::size_t>(row) * rays.width]);
        });
    }

    DensityGrid density_;
    AirMaps air_;
    SliceStacks stacks_;
};

} // namespace

std::unique_ptr<Backend> make_backend(DensityGrid density) {
    return std::make_unique<CpuBackend>(std::move(density));
}

std::string device_name() {
    const std::size_t threads = thread_count();
    return fmt::format("{} thread{}, {}", threads, threads == 1 ? "" : "s", instruction_set());
}

} // namespace raydepth::cpu
