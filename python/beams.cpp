// A beam is a ShotRequest for one view, with nothing said about its image.

#include "core/shot_request.hpp"
#include "python/bindings.hpp"

#include <glm/matrix.hpp>

namespace raydepth::python {
namespace {

using Number = std::optional<double>;
using Name = std::optional<std::string_view>;

ShotRequest from_angles(Number gantry, Number couch, Number collimator, Name view,
                        const std::optional<Point>& isocenter, Number sad, Name position, bool parallel) {
    ShotRequest request{
        .collimator_deg = collimator, .isocenter_mm = vector_of(isocenter), .sad_mm = sad, .parallel = parallel};
    if (gantry) request.gantry_deg = {*gantry};
    if (couch) request.couch_deg = {*couch};
    if (view) request.side = chosen<Side>("view", *view);
    if (position) request.position = chosen<PatientPosition>("position", *position);
    if (view && request.has_angle()) throw UsageError("a beam takes angles or a view, not both");
    request.validate();
    return request;
}

ShotRequest from_vectors(const std::array<Point, 4>& vectors, bool parallel, const std::optional<Point>& isocenter) {
    const Camera camera{vector_of(vectors[0]), vector_of(vectors[1]), vector_of(vectors[2]), vector_of(vectors[3]),
                        parallel};
    return {.isocenter_mm = vector_of(isocenter), .geometries = {camera}};
}

ShotRequest from_matrix(const std::array<std::array<double, 4>, 3>& rows, const std::optional<Point>& isocenter) {
    const auto row = [&](std::size_t at) {
        return glm::dvec4(rows.at(at)[0], rows.at(at)[1], rows.at(at)[2], rows.at(at)[3]);
    };
    return {.isocenter_mm = vector_of(isocenter), .geometries = {glm::transpose(glm::dmat3x4(row(0), row(1), row(2)))}};
}

} // namespace

void bind_beams(nb::module_& module) {
    const nb::class_<ShotRequest> beam(module, "Beam");
    define<8>(module, "beam_from_angles", &from_angles);
    define<3>(module, "beam_from_vectors", &from_vectors);
    define<2>(module, "beam_from_matrix", &from_matrix);
}

} // namespace raydepth::python
