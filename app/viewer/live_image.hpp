#pragma once

#include "app/viewer/frame_log.hpp"
#include "app/viewer/job.hpp"
#include "app/viewer/rest.hpp"
#include "engine/study.hpp"
#include "renderer/float_image.hpp"

#include <memory>
#include <optional>
#include <string>

namespace raydepth::app {

/// The way that a frame takes to the screen.
enum class Path : std::uint8_t { interop, host_copy, cpu };

struct FrameRequest {
    Shot shot;
    Launch launch;

    bool operator==(const FrameRequest&) const = default;
};

/// Keeps the image on screen up with what is asked for, without ever making the window wait. With interop that is one
/// launch a frame. Otherwise a worker casts the rays: fewer while the request keeps changing, and all once it rests.
class LiveImage {
public:
    /// Starts over, with this study or with none.
    void use(std::shared_ptr<const Study> study, bool try_interop);

    /// Call once a frame. Returns the clocks of a newly loaded image. Throws GpuError if the GPU fails.
    std::optional<FrameClocks> update(const FrameRequest& wanted, bool continuously);

    /// How long the window may sleep before update has something to do, short of the worker waking it.
    std::optional<double> seconds_until_due(bool continuously) const;

    const renderer::FloatImage& image() const { return image_; }
    const std::optional<FrameRequest>& shown() const { return shown_; }
    bool shows(const FrameRequest& request) const { return engine_ && shown_ == request && is_of_this_study_; }

    Path path() const;
    const char* path_name() const;
    std::string path_reason() const;

private:
    struct Interop {
        renderer::PixelBuffer buffer;
        std::unique_ptr<SharedBuffer> shared;
    };
    struct HostFrame {
        std::shared_ptr<const Study> study;
        FrameRequest request;
        std::vector<float> pixels;
        double kernel_ms = 0;
        double wall_ms = 0;
    };

    /// Null once interop has been refused.
    Interop* prepare_interop(glm::ivec2 size);
    FrameClocks cast_in_place(Interop& interop);
    std::optional<FrameClocks> take_from_worker();
    void start_worker(const FrameRequest& request);
    void learn_from(const HostFrame& frame);
    FrameRequest draft() const;

    std::shared_ptr<const Study> study_;
    std::shared_ptr<const Engine> engine_; ///< The study's.
    std::string why_no_interop_;
    std::optional<Interop> interop_;
    renderer::FloatImage image_;
    std::optional<FrameRequest> shown_;
    bool is_of_this_study_ = false;

    FrameRequest wanted_{};
    Rest<Shot> rest_;
    bool drafted_ = false;      ///< Whether any frame of `wanted_` has been started.
    bool needs_drafts_ = false; ///< The last full frame was too slow for a drag.
    double coarseness_ = 1;     ///< A draft's pixel, in pixels of the screen.
    Job<HostFrame> worker_;
    bool worker_is_slow_ = false;
};

} // namespace raydepth::app
