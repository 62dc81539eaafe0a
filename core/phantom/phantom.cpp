#include "core/phantom/phantom.hpp"

#include "core/phantom/anatomy.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>
#include <random>

namespace raydepth {
namespace {

constexpr double field_mm = 400;
constexpr double length_mm = 355;
constexpr double thickest_slice_mm = 12;

/// A patch of noise of unit variance, with a little grain between neighbours as a reconstruction filter leaves.
/// Each slice takes it from another corner, which is far cheaper than a random number a voxel.
class Grain {
public:
    static constexpr int side = 512;

    explicit Grain(int width) : pitch_(width + side), values_(static_cast<std::size_t>(pitch_) * side) {
        std::mt19937 random(2027);
        std::vector<float> white(values_.size() + pitch_ + 1);
        std::ranges::generate(white, [&] { return static_cast<float>(random()) / 0x1p32F - 0.5F; });
        for (std::size_t at = 0; at < values_.size(); ++at) {
            values_[at] = std::numbers::sqrt3_v<float> *
                          (white[at] + white[at + 1] + white[at + pitch_] + white[at + pitch_ + 1]);
        }
    }

    const float* row(int y, glm::ivec2 corner) const {
        return &values_[static_cast<std::size_t>((y + corner.y) % side) * pitch_ + corner.x];
    }

private:
    int pitch_;
    std::vector<float> values_;
};

void add_noise(const phantom::SlicePainter& painter, const Grain& grain, int z, glm::ivec3 size, std::int16_t* slice) {
    constexpr float air_noise_hu = 3, water_noise_hu = 14;
    std::mt19937 random(z);
    const auto x_start = static_cast<int>(random() % Grain::side);
    const glm::ivec2 corner(x_start, random() % Grain::side);
    for (int y = 0; y < size.y; ++y, slice += size.x) {
        const float* clean = painter.row(y);
        const float* noise = grain.row(y, corner);
        for (int x = 0; x < size.x; ++x) {
            const float sigma = water_noise_hu + clean[x] * ((water_noise_hu - air_noise_hu) / 1000);
            slice[x] = static_cast<std::int16_t>(std::floor(clean[x] + sigma * noise[x] + 0.5F));
        }
    }
}

} // namespace

Volume make_phantom(glm::ivec3 size, Progress& progress) {
    Grid grid{.size = size};
    grid.validate();
    const glm::dvec3 spacing(field_mm / size.x, field_mm / size.y, std::min(length_mm / size.z, thickest_slice_mm));
    for (int axis = 0; axis < 3; ++axis) grid.steps_mm[axis][axis] = spacing[axis];
    grid.origin_mm = -spacing * glm::dvec3(size - 1) / 2.0;

    Buffer<std::int16_t> hu(grid.voxel_count());
    const phantom::Anatomy anatomy;
    const Grain grain(size.x);
    tbb::enumerable_thread_specific<phantom::SlicePainter> painters(grid);
    progress.begin("Making the phantom", size.z);
    tbb::parallel_for(0, size.z, [&](int z) {
        phantom::SlicePainter& painter = painters.local();
        painter.begin_slice(z);
        anatomy.paint(painter);
        add_noise(painter, grain, z, size, &hu[grid.offset_of({0, 0, z})]);
        progress.advance();
    });
    return {.grid = grid, .values = std::move(hu), .format = "phantom"};
}

} // namespace raydepth
