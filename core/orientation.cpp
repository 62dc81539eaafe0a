#include "core/orientation.hpp"

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {
namespace {

constexpr double pole_tolerance = 1e-7;

/// Turns a vector of a head-first supine patient into that of a patient who lies in `position`.
glm::dmat3 from_head_first_supine(PatientPosition position) {
    const glm::dvec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    switch (position) {
    case PatientPosition::hfs: break;
    case PatientPosition::hfp: return {-x, -y, z};
    case PatientPosition::ffs: return {-x, y, -z};
    case PatientPosition::ffp: return {x, -y, -z};
    case PatientPosition::hfdl: return {-y, x, z};
    case PatientPosition::hfdr: return {y, -x, z};
    case PatientPosition::ffdl: return {y, x, -z};
    case PatientPosition::ffdr: return {-y, -x, -z};
    }
    return {x, y, z};
}

/// Rounded, so that a right angle reads 90 and not 89.99999999999999.
double tidy_degrees(double radians) {
    const double degrees = std::round((glm::degrees(radians) + 360) * 1e6) / 1e6;
    return std::round(std::fmod(degrees, 360) * 1e6) / 1e6;
}

} // namespace

glm::dvec3 Orientation::towards_source() const {
    return glm::cross(right, up);
}

Orientation orientation_of(const Angles& angles, PatientPosition position) {
    const double g = glm::radians(angles.gantry_deg);
    const double t = glm::radians(angles.couch_deg);
    const double c = glm::radians(angles.collimator_deg);
    const glm::dmat3 turn = from_head_first_supine(position);
    const glm::dvec3 x = turn * glm::dvec3(std::cos(g) * std::cos(t), std::sin(g), -std::cos(g) * std::sin(t));
    const glm::dvec3 y = turn * glm::dvec3(std::sin(t), 0, std::cos(t));
    return {.right = std::cos(c) * x + std::sin(c) * y, .up = std::cos(c) * y - std::sin(c) * x};
}

Angles angles_of(const Orientation& orientation, PatientPosition position) {
    // For a head-first supine patient the source lies along (sin g cos t, -cos g, -sin g sin t).
    const glm::dvec3 source = glm::transpose(from_head_first_supine(position)) * orientation.towards_source();
    const double sign = source.x < -pole_tolerance ? -1 : 1;
    const double sin_gantry = std::hypot(source.x, source.z);
    Angles angles{
        .gantry_deg = tidy_degrees(std::atan2(sign * sin_gantry, -source.y)),
        .couch_deg = sin_gantry < pole_tolerance ? 0 : tidy_degrees(std::atan2(-sign * source.z, sign * source.x)),
    };
    const Orientation unturned = orientation_of(angles, position);
    angles.collimator_deg =
        tidy_degrees(std::atan2(glm::dot(orientation.right, unturned.up), glm::dot(orientation.right, unturned.right)));
    return angles;
}

Orientation anatomical(double azimuth_deg, double elevation_deg) {
    const double a = glm::radians(azimuth_deg);
    const double e = glm::radians(elevation_deg);
    return {.right = {std::cos(a), std::sin(a), 0},
            .up = {-std::sin(a) * std::sin(e), std::cos(a) * std::sin(e), std::cos(e)}};
}

Orientation anatomical(Side side) {
    switch (side) {
    case Side::ap: break;
    case Side::pa: return anatomical(180, 0);
    case Side::left: return anatomical(90, 0);
    case Side::right: return anatomical(270, 0);
    case Side::superior: return anatomical(180, 90);
    case Side::inferior: return anatomical(0, -90);
    }
    return anatomical(0, 0);
}

Orientation orbited(const Orientation& start, glm::dvec2 step_deg) {
    const glm::dvec3 source = start.towards_source();
    const double across = std::hypot(source.x, source.y);
    // Straight above or below, only the picture's own axes tell the azimuth.
    const double azimuth =
        across < 100 * pole_tolerance ? std::atan2(start.right.y, start.right.x) : std::atan2(source.x, -source.y);
    const double elevation = std::atan2(source.z, across);
    return anatomical(glm::degrees(azimuth) + step_deg.x,
                      std::clamp(glm::degrees(elevation) + step_deg.y, -90.0, 90.0));
}

} // namespace raydepth
