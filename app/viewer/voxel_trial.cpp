#include "app/viewer/voxel_trial.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace raydepth::app {

Grid VoxelTrial::timed_voxels(const Engine& engine) {
    const Grid& grid = engine.volume().grid;
    if (engine.backend_kind() == BackendKind::cuda) return grid;
    const glm::ivec3 size = glm::min(grid.size, 64);
    return grid.part({(grid.size - size) / 2, size});
}

void VoxelTrial::want(const std::shared_ptr<const Engine>& engine, const Shot& shot, VoxelBlock block) {
    Shot beam = shot.without_image();
    beam.interpolation = Interpolation::nearest;
    if (engine != engine_ || beam != beam_) {
        *this = {};
        engine_ = engine;
        beam_ = beam;
    }
    if (!job_.active() && !ms_of(block)) queue_.push_back(block);
    poll();
}

void VoxelTrial::want_all() {
    if (!engine_) return;
    for (int x = 1; x <= max_block_threads; x *= 2) {
        for (int y = 1; x * y <= max_block_threads; y *= 2) {
            for (int z = 1; x * y * z <= max_block_threads; z *= 2) {
                const VoxelBlock block(x, y, z);
                const bool is_legal = !why_illegal(block, engine_->volume().grid.size, engine_->backend().limits());
                if (is_legal && x * y * z >= warp_threads) queue_.push_back(block);
            }
        }
    }
    poll();
}

void VoxelTrial::poll() {
    if (job_.finished()) {
        const Time time = job_.take();
        times_.insert(std::ranges::upper_bound(times_, time.ms, {}, &Time::ms), time);
    }
    if (job_.active()) return;
    std::erase_if(queue_, [&](VoxelBlock block) { return ms_of(block).has_value(); });
    if (queue_.empty()) return;
    job_ = Job<Time>::start([engine = engine_, beam = beam_, block = queue_.back(),
                             is_first = times_.empty()](const std::stop_token& stop) {
        Progress unseen;
        const auto time = [&] { return engine->depth_to(beam, timed_voxels(*engine), block, {}, unseen, stop); };
        if (is_first) time(); // The first launch pays for loading its code, and for cold caches.
        return Time{block, time()};
    });
    queue_.pop_back();
}

std::optional<double> VoxelTrial::ms_of(VoxelBlock block) const {
    const auto found = std::ranges::find(times_, block, &Time::block);
    return found == times_.end() ? std::nullopt : std::optional(found->ms);
}

std::string VoxelTrial::as_csv() const {
    std::string csv = "block_x,block_y,block_z,ms\n";
    for (const auto& [block, ms] : times_) csv += fmt::format("{},{},{},{:.4f}\n", block.x, block.y, block.z, ms);
    return csv;
}

} // namespace raydepth::app
