#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raydepth {

/// Nothing on Earth is this dense, so a larger figure is a mistake of units.
inline constexpr double max_density = 25;

inline constexpr std::array built_in_calibrations{"electron-density", "stopping-power", "none"};

/// Turns HU into density relative to water: linear between its points, constant beyond both ends.
class Calibration {
public:
    struct Point {
        double hu;
        double density;

        bool operator==(const Point&) const = default;
    };

    /// Throws Error unless there are two points or more, with HU rising and densities from 0 to max_density.
    Calibration(std::string name, std::vector<Point> points);

    static std::optional<Calibration> built_in(std::string_view name);
    static Calibration standard();
    /// For values that are densities already.
    static Calibration identity();

    double density(double hu) const;
    double greatest_density(double lowest_hu, double highest_hu) const;

    /// Whether voxel values are taken to be densities already.
    bool is_identity() const { return name_ == "none"; }
    /// Whether this is a built-in table, and so makes sense for true HU alone.
    bool is_generic_hu_table() const { return !is_identity() && built_in(name_).has_value(); }
    bool operator==(const Calibration&) const = default;
    const std::string& name() const { return name_; }
    const std::vector<Point>& points() const { return points_; }

private:
    std::string name_;
    std::vector<Point> points_;
};

} // namespace raydepth
