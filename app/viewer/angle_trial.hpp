#pragma once

#include "app/viewer/job.hpp"
#include "core/angle_map.hpp"
#include "engine/study.hpp"
#include "io/maps/maps.hpp"

#include <memory>
#include <optional>

namespace raydepth::app {

/// An angle map, measured in the background.
class AngleTrial {
public:
    struct Result {
        std::weak_ptr<const Study> study;
        Shot beam;
        AngleMap map;
        std::string calibration;
        std::string csv;
        double ms;
    };

    /// Takes the place of any that is under way.
    void start(const std::shared_ptr<const Study>& study, const Shot& shot, const io::Provenance& about);
    void cancel() { job_.cancel(); }
    /// Call once a frame. Throws GpuError if the GPU has failed.
    void poll();

    bool is_running() const { return job_.active(); }
    const Progress& progress() const { return *progress_; }
    const std::optional<Result>& result() const { return result_; }
    /// Whether the result holds for this study and this shot, turned any way.
    bool is_of(const std::shared_ptr<const Study>& study, const Shot& shot) const;

private:
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    std::optional<Result> result_;
    Job<Result> job_;
};

} // namespace raydepth::app
