#include "tests/support/volumes.hpp"

#include <gtest/gtest.h>

namespace raydepth::test {

Grid centred_grid(glm::ivec3 size, glm::dvec3 spacing_mm) {
    Grid grid{.size = size, .origin_mm = -spacing_mm * glm::dvec3(size - 1) / 2.0};
    for (int axis = 0; axis < 3; ++axis) grid.steps_mm[axis][axis] = spacing_mm[axis];
    return grid;
}

Volume sampled(const Grid& grid, const std::function<double(glm::dvec3)>& value_at) {
    Buffer<float> values(grid.voxel_count());
    for (int z = 0; z < grid.size.z; ++z) {
        for (int y = 0; y < grid.size.y; ++y) {
            for (int x = 0; x < grid.size.x; ++x)
                values[grid.offset_of({x, y, z})] = static_cast<float>(value_at(grid.patient_from_index({x, y, z})));
        }
    }
    return {.grid = grid, .values = std::move(values)};
}

std::vector<float> voxels_of(const Volume& volume) {
    return std::visit([](const auto& values) { return std::vector<float>(values.span().begin(), values.span().end()); },
                      volume.values);
}

Volume open(const io::Input& input) {
    Progress progress;
    return io::read_volume(input, progress);
}

namespace {

void expect_within(const Shot& shot, std::span<const bench::ExactPixel> exact, std::span<const float> depth_mm,
                   double rare_linear_mm) {
    SCOPED_TRACE(shot.as_options());
    bench::Errors errors;
    errors.add(exact, depth_mm);
    ASSERT_GT(errors.count(), 0U) << "the contract counts none of it, so nothing was checked";
    const bool linear = shot.interpolation == Interpolation::linear;
    EXPECT_LE(errors.mean_mm(), linear ? 0.12 : 0.01);
    EXPECT_LE(errors.quantile_mm(0.99), linear ? 0.7 : 0.03);
    EXPECT_LE(errors.quantile_mm(0.999), linear ? rare_linear_mm : 0.1);
}

} // namespace

void expect_contract(const Engine& engine, const Shot& shot, std::span<const float> depth_mm, std::size_t samples) {
    expect_within(shot, bench::exact_pixels(engine, shot, samples), depth_mm, 1.5);
}

void expect_volume_contract(const Engine& engine, const Shot& shot, std::span<const float> depth_mm,
                            std::size_t samples) {
    expect_within(shot, bench::exact_voxels(engine, shot, samples), depth_mm, 2.0);
}

} // namespace raydepth::test
