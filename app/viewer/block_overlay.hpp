#pragma once

#include "app/viewer/live_image.hpp"
#include "core/names.hpp"

#include <glm/gtc/type_precision.hpp>

namespace raydepth::app {

enum class Overlay : std::uint8_t { none, grid, cost };

/// A see-through picture of how blocks share out the frame. It is made in the background.
class BlockOverlay {
public:
    struct Subject {
        FrameRequest frame;
        Overlay kind;

        bool operator==(const Subject&) const = default;
    };

    /// Call once a frame, while `wanted.frame` is on screen. Throws GpuError if the GPU fails.
    void update(const std::shared_ptr<const Engine>& engine, const Subject& wanted);

    const std::optional<Subject>& shown() const { return shown_; }
    GLuint texture() const { return texture_.get(); }
    /// The cost at the bright end of the colour map.
    float top_microseconds() const { return top_microseconds_; }

private:
    struct Painting {
        Subject subject;
        std::vector<glm::u8vec4> pixels;
        float top_microseconds;
    };

    static Painting paint(const Subject& subject, const BlockMap& map);

    renderer::GlObject texture_ = renderer::make_texture();
    std::optional<Subject> shown_;
    float top_microseconds_ = 0;
    Job<Painting> painter_;
};

} // namespace raydepth::app

template <>
inline constexpr std::array raydepth::names_of<raydepth::app::Overlay>{"none", "block grid", "cost of each block"};
