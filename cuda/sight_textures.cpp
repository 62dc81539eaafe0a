#include "cuda/sight_textures.hpp"

namespace raydepth::cuda {

SightTextures::UploadedScenery::UploadedScenery(std::shared_ptr<const Scenery> scenery, cudaStream_t stream)
    : source(std::move(scenery)), codes{make_array(source->values.grid().size, level_texels)} {
    const auto& [values, bricks] = *source;
    brick_highest.hold(bricks.highest, stream);
    pile_highest.hold(bricks.pile_highest, stream);
    upload(codes.array, values.grid().size, values.row(0, 0), values.strides(), stream);
    codes.object = make_texture(codes.array, cudaFilterModeLinear, cudaReadModeNormalizedFloat, cudaAddressModeClamp);
}

const DeviceSight& SightTextures::hold(const std::shared_ptr<const Sight>& sight, cudaStream_t stream) {
    if (sight == source_) return held_;
    source_.reset();
    if (!scenery_ || scenery_->source != sight->scenery()) {
        scenery_.reset(); // First, so that there is never need for both.
        scenery_ = std::make_shared<const UploadedScenery>(sight->scenery(), stream);
    }
    held_ = {sight->view(), scenery_->codes.object.get()};
    held_.view.brick_highest.entries = scenery_->brick_highest.data();
    held_.view.pile_highest.entries = scenery_->pile_highest.data();
    if (!sight->tallies().empty()) held_.view.tallies = tallies_.hold(sight->tallies(), stream);
    if (!sight->clearances().empty()) held_.view.clearances.entries = clearances_.hold(sight->clearances(), stream);
    source_ = sight;
    return held_;
}

} // namespace raydepth::cuda
