#include "io/geometry_file.hpp"

#include "core/error.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace raydepth::io {
namespace {

constexpr std::array<std::pair<const char*, glm::dvec3 Camera::*>, 4> vector_keys{
    {{"source_mm", &Camera::source_mm},
     {"first_pixel_mm", &Camera::first_pixel_mm},
     {"column_step_mm", &Camera::column_step_mm},
     {"row_step_mm", &Camera::row_step_mm}}};
constexpr const char* matrix_key = "projection_matrix";

template <glm::length_t Length>
glm::vec<Length, double> vector_of(const Json& json, std::string_view what) {
    if (!json.is_array() || json.size() != Length || !std::ranges::all_of(json, &Json::is_number))
        throw Error("{} must be a list of {} numbers", what, Length);
    glm::vec<Length, double> vector;
    for (int at = 0; at < Length; ++at) vector[at] = json[at].get<double>();
    return vector;
}

ProjectionMatrix matrix_of(const Json& rows) {
    if (!rows.is_array() || rows.size() != 3) throw Error("a projection matrix must be 3 rows of 4 numbers");
    const auto row = [&](int at) { return vector_of<4>(rows[at], "each row of a projection matrix"); };
    return glm::transpose(glm::dmat3x4(row(0), row(1), row(2)));
}

/// Someone who edits a report may change one form and not the other.
void require_agreement(const Camera& camera, const ProjectionMatrix& matrix) {
    for (const glm::dvec2 pixel : {glm::dvec2(0, 0), {100, 0}, {0, 100}}) {
        const glm::dvec3 point = camera.first_pixel_mm + pixel.x * camera.column_step_mm + pixel.y * camera.row_step_mm;
        const glm::dvec3 projected = matrix * glm::dvec4(camera.parallel ? point : (point + camera.source_mm) / 2.0, 1);
        const bool agrees = glm::distance(glm::dvec2(projected) / projected.z, pixel) < 0.05;
        if (!agrees) throw Error("its vectors and its {} disagree; keep only the one that you mean", matrix_key);
    }
}

Geometry view_of(const Json& view, bool parallel) {
    if (view.is_array()) return matrix_of(view);
    if (!view.is_object()) throw Error("it must be a projection matrix, or an object");
    const auto has = [&](const auto& key) { return view.contains(key.first); };
    if (view.contains(matrix_key) && std::none_of(vector_keys.begin() + 1, vector_keys.end(), has))
        return matrix_of(view[matrix_key]);
    Camera camera{.parallel = view.value("parallel", parallel)};
    for (const auto& [key, member] : vector_keys) {
        if (!view.contains(key)) throw Error("it needs a {}, or else all four vectors, and has no {}", matrix_key, key);
        camera.*member = vector_of<3>(view[key], key);
    }
    if (view.contains(matrix_key)) require_agreement(camera, matrix_of(view[matrix_key]));
    return camera;
}

/// The list of matrices that the rows make.
Json matrices_in(std::string_view text) {
    Json matrices = Json::array();
    for (int line_number = 1; const std::string_view line : split(text, "\n")) {
        const std::string_view cells = line.substr(0, line.find('#'));
        Json row = Json::array();
        for (const std::string_view cell : split(cells, " \t,;\"")) {
            const std::optional<double> number = parse_number(cell);
            if (!number && !cell.empty())
                throw Error("line {}: '{:.40}' is not a number. Give JSON, or matrices as rows of 4 numbers",
                            line_number, cell);
            if (number) row.push_back(*number);
        }
        if (!row.empty() && row.size() != 4)
            throw Error("line {} has {} numbers, and a matrix's row has 4, with points for decimals", line_number,
                        row.size());
        if (!row.empty() && (matrices.empty() || matrices.back().size() == 3)) matrices.push_back(Json::array());
        if (!row.empty()) matrices.back().push_back(row);
        ++line_number;
    }
    return matrices;
}

GeometryFile geometry_in(const Json& json) {
    GeometryFile file;
    const bool is_report = json.contains("views");
    const bool is_one_matrix =
        json.is_array() && json.contains(Json::json_pointer("/0/0")) && json[0].is_array() && json[0][0].is_number();
    const Json& lone = Json::array({json});
    const Json& views = is_report ? json["views"] : json;
    for (const Json& view : is_one_matrix || !views.is_array() ? lone : views) {
        if (file.views.size() == max_views) throw Error("it has more than {} views, which is the limit", max_views);
        try {
            file.views.push_back(view_of(view, is_report && json.value("parallel", false)));
        } catch (Error& error) {
            error.set_subject(fmt::format("view {}", file.views.size() + 1));
            throw;
        }
    }
    if (file.views.empty()) throw Error("it holds no view");
    if (json.contains("isocenter_mm")) file.isocenter_mm = vector_of<3>(json["isocenter_mm"], "isocenter_mm");
    if (!json.contains("size")) return file;
    const glm::dvec2 size = vector_of<2>(json["size"], "size");
    if (size != glm::clamp(glm::round(size), 1.0, double{max_image_side}))
        throw Error("size must be two whole numbers from 1 to {}", max_image_side);
    file.size = size;
    return file;
}

} // namespace

Json to_json(const Camera& camera) {
    Json json;
    for (const auto& [key, member] : vector_keys) json[key] = to_json(camera.*member);
    const glm::dmat3x4 rows = glm::transpose(camera.matrix());
    json[matrix_key] = {to_json(rows[0]), to_json(rows[1]), to_json(rows[2])};
    return json;
}

GeometryFile parse_geometry(std::string_view text) try {
    const std::string plain = plain_text(text);
    const bool is_json = trimmed(plain).find_first_of("[{/") == 0;
    const auto refuse_depths = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        if (depth > 16) throw Error("its brackets are nested far too deeply");
        return true;
    };
    return geometry_in(is_json ? Json::parse(plain, refuse_depths, true, true) : matrices_in(plain));
} catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error("it is not the JSON that is needed:{:.200}", message.substr(message.find(']') + 1));
}

GeometryFile read_geometry(const std::string& path) try {
    constexpr unsigned most_megabytes = 32;
    return parse_geometry(read_text(path, most_megabytes));
} catch (Error& error) {
    error.set_subject(path);
    throw;
}

} // namespace raydepth::io
