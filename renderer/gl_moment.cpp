#include "renderer/gl_moment.hpp"

#include <algorithm>

namespace raydepth::renderer {

GlMoment GlMoment::now() {
    GlMoment moment;
    glGetInteger64v(GL_TIMESTAMP, &moment.known_ns_);
    return moment;
}

GlMoment GlMoment::after_queued_work() {
    GlMoment moment;
    glQueryCounter(moment.query_.emplace(generate<glGenQueries, glDeleteQueries>()).get(), GL_TIMESTAMP);
    return moment;
}

std::optional<GLint64> GlMoment::nanoseconds() const {
    if (!query_) return known_ns_;
    GLint64 value = 0;
    glGetQueryObjecti64v(query_->get(), GL_QUERY_RESULT_AVAILABLE, &value);
    if (value == GL_FALSE) return std::nullopt;
    glGetQueryObjecti64v(query_->get(), GL_QUERY_RESULT, &value);
    return value;
}

std::optional<double> GlMoment::ms_since(const GlMoment& earlier) const {
    const std::optional<GLint64> from = earlier.nanoseconds(), to = nanoseconds();
    if (!from || !to) return std::nullopt;
    return static_cast<double>(std::max<GLint64>(*to - *from, 0)) / 1e6;
}

} // namespace raydepth::renderer
