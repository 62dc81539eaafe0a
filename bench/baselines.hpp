#pragma once

// What raydepth's kernel is measured against. Nothing but the benchmark uses these.

#include "core/block.hpp"
#include "core/look.hpp"
#include "core/ray_field.hpp"

#include <functional>
#include <span>

namespace raydepth {
class Engine;
}

namespace raydepth::bench {

/// Fills one `linear` image, and returns the milliseconds that the GPU took.
using Baseline = std::function<double(const RayField&, Block, std::span<float>)>;

// These need an engine on the GPU, which must outlive what they return.

/// A float 3D texture, a clip to its box, and trilinear steps of the smallest spacing.
Baseline textbook_kernel(const Engine& engine);

/// The same for a shaded volume, with raydepth's own step and lamp: a texture for the transfer function, central
/// differences wherever that is not clear, and an end to the ray once it is hidden.
Baseline textbook_compositor(const Engine& engine, const Look& look);

/// raydepth's marcher with no guard: whole blocks first, then the right edge, the bottom edge and the corner.
Baseline four_launches(const Engine& engine);

struct Ceilings {
    double fetches_per_s; ///< Bilinear, of 16 bits, from layers small enough to stay in the cache.
    double bytes_per_s;   ///< Read plus written, by a copy within the GPU.
};

Ceilings measure_ceilings();

} // namespace raydepth::bench
