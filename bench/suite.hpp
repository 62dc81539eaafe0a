#pragma once

#include "bench/baselines.hpp"
#include "bench/volumes.hpp"
#include "core/spread.hpp"

#include <optional>
#include <string>
#include <vector>

namespace raydepth::bench {

struct Options {
    ShotRequest request;
    Machine machine;
    std::optional<Block> block;
    bool brief = false;         ///< Only the request's own size and interpolation, by raydepth's own method.
    bool volumes_alone = false; ///< Only depth volumes, from many more angles.
};

/// One way of casting the orbit workload.
struct Result {
    std::string method;
    Interpolation interpolation;
    glm::ivec2 size;
    Block block;
    Spread ms; ///< For each view.
    double samples_per_s;
    Errors errors; ///< Of the maps that were timed.
};

struct Report {
    std::vector<Result> results;
    std::vector<VolumeResult> volumes;
    std::optional<Spread> calibration_ms; ///< Making all that depends on the table anew.
    std::optional<Ceilings> ceilings;
    std::optional<Spread> call_ms; ///< By the wall clock, for one ray that misses.
};

Report run_suite(const Engine& engine, const Options& options, Progress& progress);

} // namespace raydepth::bench
