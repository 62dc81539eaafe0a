#pragma once

// The views that `render --json` reports, and that `--geometry` takes.

#include "core/shot_request.hpp"
#include "io/json.hpp"

#include <string>

namespace raydepth::io {

/// Its vectors and its matrix.
Json to_json(const Camera& camera);

struct GeometryFile {
    std::vector<Geometry> views;
    std::optional<glm::ivec2> size;
    std::optional<glm::dvec3> isocenter_mm;
};

/// JSON, or rows of four numbers that make a matrix for every three. Throws Error, saying where it is wrong.
GeometryFile parse_geometry(std::string_view text);
GeometryFile read_geometry(const std::string& path);

} // namespace raydepth::io
