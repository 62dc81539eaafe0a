#include "engine/block_sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace raydepth {

std::vector<Block> blocks_to_sweep(const Engine& engine, const Shot& shot) {
    std::vector<Block> blocks;
    for (int y = 1; y <= max_block_threads; y *= 2) {
        for (int x = 1; x * y <= max_block_threads; x *= 2) {
            if (!why_illegal({x, y}, shot.size, engine.backend().limits())) blocks.emplace_back(x, y);
        }
    }
    const glm::dvec2 preferred = engine.preferred_block();
    std::ranges::stable_sort(blocks, {}, [&](Block block) {
        return std::hypot(std::log2(block.x / preferred.x), std::log2(block.y / preferred.y));
    });
    return blocks;
}

void sweep_blocks(const Engine& engine, std::span<const Shot> shots, const std::function<void(const BlockTime&)>& take,
                  const std::stop_token& stop) {
    constexpr double ms_for_each_block = 150, most_launches = 24;
    // Coprime with an orbit's 24 views, so that a few launches are spread around it and 24 take in them all.
    constexpr std::size_t shot_stride = 7;
    const std::vector<Block> blocks = blocks_to_sweep(engine, shots.front());
    const double first_ms = engine.time_ms(shots.front(), blocks.front(), stop);
    const auto launches = static_cast<std::size_t>(std::clamp(ms_for_each_block / first_ms, 1.0, most_launches));
    for (const Block block : blocks) {
        std::vector<double> times_ms(launches);
        for (std::size_t launch = 0; launch < launches; ++launch)
            times_ms[launch] = engine.time_ms(shots[launch * shot_stride % shots.size()], block, stop);
        if (stop.stop_requested()) return;
        take({block, spread_of(times_ms)});
    }
}

BlockTime fastest(std::span<const BlockTime> times) {
    return std::ranges::min(times, {}, [](const BlockTime& time) { return time.ms.median; });
}

std::string as_csv(std::vector<BlockTime> times) {
    std::ranges::sort(times, {}, [](const BlockTime& time) { return std::pair(time.block.x, time.block.y); });
    std::string csv = "block_x,block_y,median_ms,p10_ms,p90_ms\n";
    for (const auto& [block, ms] : times)
        csv += fmt::format("{},{},{:.4f},{:.4f},{:.4f}\n", block.x, block.y, ms.median, ms.low, ms.high);
    return csv;
}

} // namespace raydepth
