#include "engine/surface.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/volumes.hpp"

#include <glm/geometric.hpp>

#include <numbers>
#include <random>
#include <set>

namespace raydepth::test {
namespace {

class Meshes : public OnEachBackend {
protected:
    static Mesh mesh_of(const Volume& volume, double level, std::optional<VoxelBox> crop = {}) {
        return make_surface(ValueGrid(volume, value_range(volume)), level, crop.value_or(volume.grid.box()),
                            GetParam().machine)
            .mesh;
    }
};
RAYDEPTH_ON_EACH_BACKEND(Meshes);

/// Each edge is walked once in each direction, every vertex is used, and no two lie in one place.
void expect_watertight(const Mesh& mesh) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> edges, reversed;
    for (const Triangle& triangle : mesh.triangles.span()) {
        for (int corner = 0; corner < 3; ++corner) {
            edges.emplace_back(triangle.at(corner), triangle.at((corner + 1) % 3));
            reversed.emplace_back(edges.back().second, edges.back().first);
        }
    }
    std::ranges::sort(edges);
    std::ranges::sort(reversed);
    EXPECT_TRUE(edges == reversed);
    EXPECT_TRUE(std::ranges::adjacent_find(edges) == edges.end());
    const auto starts =
        std::ranges::unique(edges, {}, [](const auto& edge) { return edge.first; }).begin() - edges.begin();
    EXPECT_EQ(starts, mesh.vertices_mm.size());
    EXPECT_EQ(std::set(mesh.vertices_mm.span().begin(), mesh.vertices_mm.span().end()).size(), mesh.vertices_mm.size());
}

/// It is positive if the winding is outward.
double volume_mm3(const Mesh& mesh) {
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles.span())
        sum += glm::dot(widened(mesh.vertices_mm[a]),
                        glm::cross(widened(mesh.vertices_mm[b]), widened(mesh.vertices_mm[c])));
    return sum / 6;
}

TEST_P(Meshes, EachOfTheCubesCasesIsClosedAndWoundOutward) {
    for (int inside = 1; inside < 256; ++inside) {
        const Mesh mesh = mesh_of(
            sampled({.size = {2, 2, 2}}, [&](glm::ivec3 at) { return inside >> (at.x + 2 * at.y + 4 * at.z) & 1; }),
            0.5);
        SCOPED_TRACE(inside);
        expect_watertight(mesh);
        EXPECT_GT(volume_mm3(mesh), 0);
    }
}

TEST_P(Meshes, NoiseIsWatertightAtAnySizeEvenWhereVoxelsLieOnTheLevel) {
    std::mt19937 random(2);
    for (const glm::ivec3 size : {glm::ivec3(32, 32, 32), {30, 7, 5}, {31, 1, 9}, {63, 9, 1}, {1, 5, 40}, {97, 6, 6}}) {
        SCOPED_TRACE(size_text(size));
        expect_watertight(
            mesh_of(sampled(centred_grid(size, {0.7, 0.7, 3}), [&](glm::dvec3) { return random() % 4; }), 2));
    }
}

TEST_P(Meshes, ABallLiesAtItsRadiusInPatientSpaceOnAnyGrid) {
    const glm::dvec3 centre_mm(40, -170, 310);
    for (const glm::dmat3& steps_mm :
         {glm::dmat3(1), {{-1, 0, 0}, {0, 1.1, 0.3}, {0, 0, 1.5}}, {{0, 1, 0}, {0, 0, -1}, {1.2, 0, 0}}}) {
        Grid grid{{56, 52, 50}, steps_mm};
        grid.origin_mm = centre_mm - grid.centre_mm();
        const Mesh mesh =
            mesh_of(sampled(grid, [&](glm::dvec3 at) { return -50 * glm::distance(at, centre_mm); }), -1000);
        expect_watertight(mesh);
        EXPECT_EQ(2 * mesh.vertices_mm.size() - mesh.triangles.size(), 4) << "Euler's formula for a sphere";
        EXPECT_NEAR(volume_mm3(mesh), 4 * std::numbers::pi / 3 * 8000, 100);
        for (const Float3& vertex : mesh.vertices_mm.span())
            ASSERT_NEAR(glm::distance(widened(vertex), centre_mm), 20, 0.03);
    }
}

TEST_P(Meshes, ASolidIsClosedAtTheFacesOfTheVolumeAndOfTheCropBox) {
    const Volume solid = sampled({{40, 30, 20}, glm::dmat3(2), {1, 1, 1}}, [](glm::dvec3) { return 500; });
    for (const VoxelBox crop : {solid.grid.box(), {{3, 4, 5}, {33, 10, 6}}}) {
        const Mesh mesh = mesh_of(solid, 300, crop);
        expect_watertight(mesh);
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] =
                std::ranges::minmax(mesh.vertices_mm.span(), {}, [&](const Float3& vertex) { return vertex.at(axis); });
            EXPECT_EQ(low.at(axis), 2 * crop.low[axis]);
            EXPECT_EQ(high.at(axis), 2 * (crop.low + crop.size)[axis]);
        }
    }
    EXPECT_THAT([&] { mesh_of(solid, 501); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("no voxel reaches the level 501")));
}

TEST_P(Meshes, OneWildVoxelMovesNoOtherVertex) {
    const auto ramp = [](glm::dvec3 at) { return at == glm::dvec3(0) ? -3e38 : 100 * at.x; };
    const Mesh mesh = mesh_of(sampled({.size = {8, 3, 3}}, ramp), 325);
    EXPECT_EQ(std::ranges::min(mesh.vertices_mm.span())[0], 3.25F);
}

TEST_P(Meshes, TheRealThoraxIsWatertight) {
    RAYDEPTH_NEED_DATA("thorax");
    const Mesh mesh = mesh_of(open(real_data("thorax")), 300, VoxelBox{{0, 0, 100}, {512, 512, 30}});
    EXPECT_GT(mesh.triangles.size(), 100'000);
    expect_watertight(mesh);
}

} // namespace
} // namespace raydepth::test
