#pragma once

#include "core/spread.hpp"
#include "engine/engine.hpp"

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace raydepth {

struct BlockTime {
    Block block;
    Spread ms;
};

/// Every legal block whose sides are powers of two, the likeliest first.
std::vector<Block> blocks_to_sweep(const Engine& engine, const Shot& shot);

/// Times each of those blocks on the same shots, as many of them as are quick to cast, and gives each result to `take`.
void sweep_blocks(const Engine& engine, std::span<const Shot> shots, const std::function<void(const BlockTime&)>& take,
                  const std::stop_token& stop = {});

/// There must be at least one.
BlockTime fastest(std::span<const BlockTime> times);

std::string as_csv(std::vector<BlockTime> times);

} // namespace raydepth
