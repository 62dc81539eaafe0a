#pragma once

#include "app/viewer/follower.hpp"
#include "app/viewer/scene.hpp"
#include "core/angle_map.hpp"
#include "core/outline.hpp"
#include "engine/change.hpp"
#include "engine/probe.hpp"

namespace raydepth::app {

/// What is drawn over the beam's view and shown in figures beside it, kept up with it in the background.
class Findings {
public:
    /// Call once a frame. Throws GpuError if the GPU fails.
    void update(const Scene& scene, std::optional<glm::dvec2> probe_mm, bool is_moving);
    /// Whether the last update left nothing to do.
    bool is_settled() const { return has_marks_ && has_figures_; }
    /// Whether `target` and `change` are of the last update's scene.
    bool has_figures() const { return has_figures_; }

    std::span<const Outline> outlines() const { return marks_.result().outlines; }
    const std::optional<RayProfile>& profile() const { return marks_.result().profile; }
    const std::optional<TargetDepth>& target() const { return figures_.result().target; }
    const std::optional<Change>& change() const { return figures_.result().change; }

private:
    struct Marks {
        std::vector<Outline> outlines;
        std::optional<RayProfile> profile;
    };
    struct Figures {
        std::optional<TargetDepth> target;
        std::optional<Change> change;
        double ms = 0;
    };
    using MarksRequest = std::pair<Scene, std::optional<glm::dvec2>>;

    static Marks find_marks(const MarksRequest& request, const std::stop_token& stop);
    static Figures find_figures(const Scene& scene, const std::stop_token& stop);

    Follower<MarksRequest, Marks> marks_;
    Follower<Scene, Figures> figures_;
    bool has_marks_ = true;
    bool has_figures_ = true;
};

} // namespace raydepth::app
