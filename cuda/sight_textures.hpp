#pragma once

#include "core/sight.hpp"
#include "cuda/memory.hpp"
#include "cuda/sight_kernels.hpp"
#include "cuda/texture.hpp"

namespace raydepth::cuda {

/// Keeps the last Sight that was asked for on the device. It is for one stream, and one thread at a time.
class SightTextures {
public:
    /// Scenery that `earlier` has uploaded is shared.
    explicit SightTextures(const SightTextures* earlier) : scenery_(earlier != nullptr ? earlier->scenery_ : nullptr) {}

    /// It serves launches that are queued before the next call. Throws GpuError if it does not fit.
    const DeviceSight& hold(const std::shared_ptr<const Sight>& sight, cudaStream_t stream);

private:
    struct UploadedScenery {
        UploadedScenery(std::shared_ptr<const Scenery> scenery, cudaStream_t stream);

        std::shared_ptr<const Scenery> source;
        Texture codes;
        DeviceBuffer<std::uint16_t> brick_highest;
        DeviceBuffer<std::uint16_t> pile_highest;
    };

    std::shared_ptr<const UploadedScenery> scenery_;
    std::shared_ptr<const Sight> source_;
    DeviceBuffer<Tally> tallies_;
    DeviceBuffer<std::uint8_t> clearances_;
    DeviceSight held_{};
};

} // namespace raydepth::cuda
