#include "app/viewer/block_trial.hpp"

namespace raydepth::app {

void BlockTrial::start(const std::shared_ptr<const Engine>& engine, const Shot& shot) {
    *this = {};
    shot_ = shot;
    block_count_ = blocks_to_sweep(*engine, shot).size();
    job_ = Job<void>::start([engine, shot, results = results_](const std::stop_token& stop) {
        const auto keep = [&](const BlockTime& time) {
            const std::scoped_lock lock(results->mutex);
            results->times.push_back(time);
        };
        sweep_blocks(*engine, {&shot, 1}, keep, stop);
    });
}

void BlockTrial::poll() {
    if (job_.finished()) job_.take();
}

std::vector<BlockTime> BlockTrial::times() const {
    const std::scoped_lock lock(results_->mutex);
    return results_->times;
}

} // namespace raydepth::app
