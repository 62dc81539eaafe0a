#pragma once

#include "renderer/gl_object.hpp"

#include <optional>

namespace raydepth::renderer {

/// A moment on OpenGL's clock, to be read later without waiting for the GPU.
class GlMoment {
public:
    static GlMoment now();
    /// When the commands issued so far will have finished.
    static GlMoment after_queued_work();

    /// Empty until both moments have come.
    std::optional<double> ms_since(const GlMoment& earlier) const;

private:
    std::optional<GLint64> nanoseconds() const;

    std::optional<GlObject> query_;
    GLint64 known_ns_ = 0;
};

} // namespace raydepth::renderer
