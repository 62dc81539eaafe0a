#pragma once

#include "bench/workload.hpp"
#include "core/spread.hpp"

namespace raydepth::bench {

/// The orbit workload in one mode.
struct ModeResult {
    std::string look;
    Spread ms; ///< For each view.
    /// For a shaded volume on a GPU: the textbook compositing kernel, and the mean gap between the two pictures, in
    /// colour levels, over the pixels that either lights.
    std::optional<Spread> textbook_ms;
    double gap_levels = 0;
};

struct MeshResult {
    double level_hu;
    std::size_t triangles;
    Spread ms;
};

struct ModeReport {
    std::vector<ModeResult> pictures;
    std::vector<MeshResult> meshes;
};

ModeReport time_modes(const Engine& engine, const ShotRequest& request, const Machine& machine,
                      std::optional<Block> block, Progress& progress);

} // namespace raydepth::bench
