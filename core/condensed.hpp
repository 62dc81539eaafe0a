#pragma once

// A condensed stack holds a volume in five layers for every eight slices. Each layer is a weighted sum of the slices
// around it. A ray that drifts little from slice to slice meets nearly the same place in all of them, so it gets its
// integral from 5/8 of the samples.

#include "core/slice_ray.hpp"

#include <array>

namespace raydepth::condensed {

inline constexpr int period_layers = 5;
inline constexpr int period_slices = 8;
inline constexpr float slices_per_layer = float{period_slices} / period_layers;
/// Layers that lie before slice 0, and still hold some of it.
inline constexpr int lead_layers = 2;
/// A layer draws on this many slices each side of the nearest.
inline constexpr int reach_slices = 4;

constexpr int layers_covering(int slices) {
    return lead_layers + (slices - 1 + reach_slices) * period_layers / period_slices + 1;
}

/// The slice nearest to a layer.
constexpr int middle_slice(int layer) {
    return ((layer - lead_layers + period_layers) * period_slices + period_layers / 2) / period_layers - period_slices;
}

/// For `layer % period_layers`, the weights of the slices around its middle one. They sum to 1.
using Weights = std::array<std::array<float, 2 * reach_slices + 1>, period_layers>;
Weights weights();

/// Whether the ray keeps its accuracy there: it drifts little, and neither of its ends lies among the layers.
RAYDEPTH_SHARED bool suits(const SliceRay& ray) {
    constexpr float harmless_drift_mm = 0.7F, margin = reach_slices + 2;
    const float slope = ray.steepest_slope();
    return slope * slices_per_layer <= 1 && slope * ray.step_mm <= harmless_drift_mm && ray.begin < -margin &&
           ray.end > ray.slices + margin;
}

/// The same ray, with t counting layers.
RAYDEPTH_SHARED SliceRay through_layers(const SliceRay& ray) {
    constexpr float lead_slices = lead_layers * slices_per_layer;
    const auto in_layers = [](float t) { return t * (1 / slices_per_layer) + lead_layers; };
    return {.u = ray.u - lead_slices * ray.u_slope,
            .v = ray.v - lead_slices * ray.v_slope,
            .u_slope = ray.u_slope * slices_per_layer,
            .v_slope = ray.v_slope * slices_per_layer,
            .step_mm = ray.step_mm * slices_per_layer,
            .begin = in_layers(ray.begin),
            .end = in_layers(ray.end),
            .first = in_layers(ray.first),
            .last = in_layers(ray.last),
            .slices = static_cast<float>(layers_covering(static_cast<int>(ray.slices)))};
}

} // namespace raydepth::condensed
