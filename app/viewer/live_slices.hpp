#pragma once

#include "app/viewer/follower.hpp"
#include "app/viewer/scene.hpp"
#include "core/outline.hpp"
#include "renderer/float_image.hpp"

#include <array>

namespace raydepth::app {

/// Keeps the slices' pictures up with the beam. Only what is on screen is cast: a ray to each pixel, or to fewer while
/// things move.
class LiveSlices {
public:
    using Planes = std::array<std::optional<Grid>, 3>;

    struct Images {
        renderer::FloatImage hu;
        renderer::FloatImage depth_mm;
    };

    /// Call once a frame. Throws GpuError if the GPU fails.
    void update(const Scene& scene, const Planes& planes, bool is_moving);
    /// Whether the last update left nothing to do.
    bool is_settled() const { return is_settled_; }

    /// Null until there is one.
    const Images* images(std::size_t view) const;
    std::span<const Outline> outlines(std::size_t view) const;

private:
    struct Request {
        Scene scene;
        Planes planes;
        int coarseness = 1;

        bool operator==(const Request&) const = default;
    };
    /// What does not change with the beam.
    struct Anatomy {
        std::shared_ptr<const Study> study;
        std::vector<Structure> structures;
        Grid plane;
        std::vector<float> hu;
        std::vector<Outline> outlines;
    };
    struct Slice {
        std::shared_ptr<const Anatomy> anatomy;
        glm::ivec2 size{0};
        std::vector<float> depth_mm;
    };
    struct Result {
        std::array<Slice, 3> slices;
        double ms_a_ray = 0;
    };
    using Anatomies = std::array<std::shared_ptr<const Anatomy>, 3>;

    static std::shared_ptr<const Anatomy> anatomy_of(const Scene& scene, const Grid& plane,
                                                     const std::shared_ptr<const Anatomy>& earlier);
    static Result cast(const Request& request, const Anatomies& earlier, const std::stop_token& stop);
    void upload();

    Follower<Request, Result> follower_;
    std::array<Images, 3> images_;
    Anatomies uploaded_;
    bool is_settled_ = true;
};

} // namespace raydepth::app
