#include "core/calibration.hpp"

#include "core/error.hpp"

#include <algorithm>
#include <cmath>

namespace raydepth {
namespace {

// docs/geometry.md gives the source of every figure in this file.
constexpr double titanium_hu = 8140;
constexpr double steel_hu = 14127;

Calibration electron_density() {
    return {"electron-density",
            {{-999, 0.001},
             {-90, 0.95},
             {-45, 0.99},
             {0, 1},
             {100, 1.095},
             {350, 1.199},
             {3000, 2.505},
             {3071, 2.505},
             {titanium_hu, 3.76},
             {steel_hu, 6.60}}};
}

Calibration stopping_power() {
    return {"stopping-power",
            {{-1000, 0.00106},
             {0, 1},
             {41.46, 1.0487},
             {3000, 2.5312},
             {3071, 2.5312},
             {titanium_hu, 3.24},
             {steel_hu, 5.53}}};
}

} // namespace

Calibration::Calibration(std::string name, std::vector<Point> points)
    : name_(std::move(name)), points_(std::move(points)) {
    if (points_.size() < 2) throw Error("a calibration needs at least two rows of HU and density");
    for (std::size_t index = 0; index < points_.size(); ++index) {
        const auto [hu, density] = points_[index];
        const bool rises = std::isfinite(hu) && (index == 0 || hu > points_[index - 1].hu);
        const bool plausible = density >= 0 && density <= max_density;
        if (!rises) throw Error("the calibration's HU must rise from point to point, and {:g} does not", hu);
        if (!plausible) throw Error("a density of {:g} is outside 0 to {:g} times water", density, max_density);
    }
}

std::optional<Calibration> Calibration::built_in(std::string_view name) {
    if (name == "electron-density") return electron_density();
    if (name == "stopping-power") return stopping_power();
    if (name == "none") return identity();
    return std::nullopt;
}

Calibration Calibration::standard() {
    return electron_density();
}

Calibration Calibration::identity() {
    return {"none", {{0, 0}, {max_density, max_density}}};
}

double Calibration::density(double hu) const {
    const auto above = std::ranges::upper_bound(points_, hu, {}, &Point::hu);
    if (above == points_.begin()) return above->density;
    const Point& below = *std::prev(above);
    if (above == points_.end()) return below.density;
    return below.density + (above->density - below.density) * (hu - below.hu) / (above->hu - below.hu);
}

double Calibration::greatest_density(double lowest_hu, double highest_hu) const {
    double greatest = 0;
    for (const Point& point : points_)
        greatest = std::max(greatest, density(std::clamp(point.hu, lowest_hu, highest_hu)));
    return greatest;
}

} // namespace raydepth
