#pragma once

#include "core/backend.hpp"

#include <functional>
#include <memory>
#include <mutex>

namespace raydepth {

/// What the modes other than depth need of one CT. Each part is made when first wanted, and the last of its kind is
/// kept. Any thread may ask.
class Looks {
public:
    using MakeScenery = std::function<std::shared_ptr<const Scenery>()>;

    /// `earlier`, if set, has scenery that still applies.
    explicit Looks(Looks* earlier) {
        if (earlier == nullptr) return;
        const std::scoped_lock lock(earlier->mutex_);
        scenery_ = earlier->scenery_;
    }

    std::shared_ptr<const Scenery> scenery(const MakeScenery& make) {
        const std::scoped_lock lock(mutex_);
        if (!scenery_) scenery_ = make();
        return scenery_;
    }

    MaybeSight sight(std::shared_ptr<const Scenery> scenery, const Look& look, const VoxelBox& crop) {
        const std::scoped_lock lock(mutex_);
        if (!sight_ || look != look_) {
            sight_ = std::make_shared<const Sight>(std::move(scenery), look, crop);
            look_ = look;
        }
        return sight_;
    }

    /// A back end whose densities are the attenuation at this energy, relative to water.
    std::shared_ptr<Backend> attenuating(double energy_kev, const std::function<std::unique_ptr<Backend>()>& make) {
        const std::scoped_lock lock(mutex_);
        if (!attenuating_ || energy_kev != energy_kev_) {
            attenuating_.reset(); // First, so that there is seldom need for both.
            attenuating_ = make();
            energy_kev_ = energy_kev;
        }
        return attenuating_;
    }

private:
    std::mutex mutex_;
    std::shared_ptr<const Scenery> scenery_;
    Look look_;
    MaybeSight sight_;
    double energy_kev_ = 0;
    std::shared_ptr<Backend> attenuating_;
};

} // namespace raydepth
