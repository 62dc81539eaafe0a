// Geometry in and out: vectors, projection matrices, and the files that hold them.

#include "io/geometry_file.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <random>

namespace raydepth::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Cameras : public OnEachBackend {};
RAYDEPTH_ON_EACH_BACKEND(Cameras);

glm::dvec2 project(const ProjectionMatrix& matrix, const glm::dvec3& point_mm) {
    const glm::dvec3 scaled = matrix * glm::dvec4(point_mm, 1);
    return glm::dvec2(scaled) / scaled.z;
}

/// It looks roughly at the origin. Its detector is tilted, off the axis, skewed, and half the time mirrored.
Camera any_camera(std::mt19937& random, glm::ivec2 size, double pixel_mm) {
    std::normal_distribution<double> normal;
    const auto vector = [&] { return glm::dvec3{normal(random), normal(random), normal(random)}; };
    const glm::dvec3 axis = glm::normalize(vector()), across = glm::normalize(glm::cross(axis, vector()));
    const glm::dvec3 column = pixel_mm * (across + 0.1 * vector());
    const glm::dvec3 row = pixel_mm * ((random() % 2 == 0 ? 1.2 : -0.9) * glm::cross(axis, across) + 0.1 * vector());
    return {-800.0 * axis, 400.0 * axis + 10.0 * vector() - glm::dmat2x3(column, row) * glm::dvec2(size) / 2.0, column,
            row};
}

TEST_P(Cameras, ABeadIsFoundOnThePixelThatTheMatrixGives) {
    const glm::dvec3 bead_mm(14, -9, 21);
    const Engine engine =
        engine_for(sampled(centred_grid({70, 70, 70}, glm::dvec3(1)),
                           [&](glm::dvec3 at) { return std::exp(-glm::dot(at - bead_mm, at - bead_mm) / 4); }),
                   "none");
    std::mt19937 random(3);
    for (int round = 0; round < 8; ++round) {
        const Shot like{.position = static_cast<PatientPosition>(round), .size = {200, 180}};
        const Camera camera = any_camera(random, like.size, 0.9);
        const Shot usual{
            .angles = {47.0 * round, 13.0 * round, 20}, .parallel = round % 2 == 0, .size = like.size, .pixel_mm = 0.5};
        for (const auto& [shot, matrix] : {std::pair{usual, camera_of(usual).matrix()},
                                           {shot_of(camera, like), camera.matrix()},
                                           {shot_of(camera_of(-3.5 * camera.matrix(), like), like), camera.matrix()}}) {
            const std::vector<float> pixels = render_poisoned(engine, shot);
            glm::dvec3 moments(0);
            for (int at = 0; at < std::ssize(pixels); ++at)
                moments += double{std::max(pixels[at] - 0.2F, 0.0F)} * glm::dvec3(at % 200, at / 200, 1);
            EXPECT_LT(glm::distance(glm::dvec2(moments) / moments.z, project(matrix, bead_mm)), 0.05)
                << shot.as_options();
        }
    }
}

TEST_P(Cameras, AnyPinholeCameraMeetsTheContract) {
    const Engine engine = engine_for(phantom("128x128x96"));
    std::mt19937 random(4);
    for (int round = 0; round < 6; ++round) {
        const Shot like{.stop_mm = round % 2 == 0 ? std::optional(20.0) : std::nullopt, .size = {320, 300}};
        const Shot shot = shot_of(any_camera(random, like.size, 2), like);
        expect_contract(engine, shot, render_poisoned(engine, shot), 2000);
    }
}

TEST(Camera, ItsPixelsLieOnTheRaysOfItsShot) {
    std::mt19937 random(5);
    for (int round = 0; round < 100; ++round) {
        const Camera camera = any_camera(random, {640, 480}, 0.5);
        const Shot shot = shot_of(camera, {.size = {640, 480}});
        const glm::dvec2 pixel(random() % 640, random() % 480);
        const glm::dvec3 point_mm =
            camera.first_pixel_mm + pixel.x * camera.column_step_mm + pixel.y * camera.row_step_mm;
        const Segment ray = segment_through(shot, shot.offset_mm(pixel));
        ASSERT_LT(glm::distance(ray.start, camera.source_mm), 1e-9);
        ASSERT_LT(glm::length(glm::cross(glm::normalize(ray.direction), point_mm - ray.start)), 1e-3);
        ASSERT_LT(glm::distance(project(camera.matrix(), point_mm), pixel), 1e-6);
    }
}

TEST(Camera, AnOrdinaryViewComesBackAsItself) {
    for (const bool parallel : {false, true}) {
        const Shot shot{.angles = {123, 34, 56},
                        .isocenter_mm = {5, -200, 300},
                        .sad_mm = 850,
                        .parallel = parallel,
                        .size = {300, 200},
                        .pixel_mm = 0.75};
        const Shot like{.isocenter_mm = shot.isocenter_mm, .sad_mm = 850, .size = shot.size};
        for (const Camera& camera : {camera_of(shot), camera_of(camera_of(shot).matrix(), like)})
            EXPECT_EQ(shot_of(camera, like).as_options(), shot.as_options());
    }
}

TEST(GeometryFile, EveryUsualSpellingOfAMatrixIsTheSame) {
    const ProjectionMatrix expected = glm::transpose(glm::dmat3x4({1000, 0, 50, -7}, {0, 1000, 40, 0}, {0, 0, 1, 900}));
    const std::string rows = "[[1000,0,50,-7],[0,1e3,40,0],[0,0,1,900]]";
    for (const std::string& text : {rows, "\uFEFF[" + rows + "]\r\n", R"({"projection_matrix": )" + rows + "}",
                                    R"({"views": [{"source_mm": [0,0,-900], "projection_matrix": )" + rows + "}]}",
                                    std::string("# AP\n1000 0 50 -7\n0\t1.0e+03\t40\t0\n\n0 0 1 900"),
                                    std::string("\uFEFF1000,0,50,\u22127\r\n0, \"1000\", 40, 0\r\n0;0;1;900\r\n")}) {
        const io::GeometryFile file = io::parse_geometry(text);
        ASSERT_EQ(file.views.size(), 1) << text;
        EXPECT_EQ(std::get<ProjectionMatrix>(file.views.front()), expected) << text;
    }
}

TEST(GeometryFile, WhatIsAmbiguousOrBrokenIsRefusedWithItsCause) {
    io::Json edited = io::to_json(camera_of(Shot{}));
    edited["projection_matrix"][0][3] = 0;
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, const char*>>{{"", "no view"},
                                                          {"[]", "no view"},
                                                          {"1 2 3 4\n5 6 7 8", "3 rows"},
                                                          {"1,5;2,5;3;4", "line 1 has 6"},
                                                          {"a b c d", "'a' is not a number"},
                                                          {"[[1,2,3,4]", "not the JSON"},
                                                          {R"([{"source_mm": [0,0,0]}])", "no first_pixel_mm"},
                                                          {R"({"views": 3})", "view 1"},
                                                          {edited.dump(), "disagree"},
                                                          {std::string(100'000, '['), "nested"}})
        EXPECT_THAT([&] { io::parse_geometry(text); }, ThrowsMessage<Error>(HasSubstr(cause))) << text.substr(0, 50);
    EXPECT_THAT([] { ShotRequest{.geometries = {ProjectionMatrix(0)}}.resolve({}); },
                ThrowsMessage<Error>(HasSubstr("view 1 of --geometry: its matrix is singular")));
}

} // namespace
} // namespace raydepth::test
