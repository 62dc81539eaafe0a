#include "core/sample_count.hpp"

#include "core/march.hpp"

#include <algorithm>

namespace raydepth {
namespace {

template <int Major>
double samples_along(const Ray& ray, const RayField& rays) {
    const SliceRay sliced = slice_ray<Major>(ray, rays);
    const float slices = std::min(sliced.last, sliced.slices - 0.5F) - std::max(sliced.first, -0.5F);
    return std::max(slices, 0.0F) * (rays.nearest ? 1 : samples_per_slice(sliced, rays.narrow));
}

} // namespace

double estimate_samples(const RayField& rays) {
    const int columns = std::min(rays.width, 32), rows = std::min(rays.height, 32);
    double sum = 0;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const Ray ray = rays.ray_through((2 * column + 1) * rays.width / (2 * columns),
                                             (2 * row + 1) * rays.height / (2 * rows));
            sum += std::array{samples_along<0>, samples_along<1>, samples_along<2>}[major_axis(ray)](ray, rays);
        }
    }
    return sum / (columns * rows) * rays.width * rays.height;
}

} // namespace raydepth
