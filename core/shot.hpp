#pragma once

#include "core/look.hpp"
#include "core/orientation.hpp"

#include <glm/mat2x2.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace raydepth {

inline constexpr int max_image_side = 16384;
inline constexpr double max_distance_mm = 1e5;
inline constexpr double min_sad_mm = 1;
inline constexpr double min_pixel_mm = 1e-4;
inline constexpr double max_pixel_mm = 1e4;

enum class Interpolation : std::uint8_t { linear, nearest };
template <>
inline constexpr std::array names_of<Interpolation>{"linear", "nearest"};

/// Where the pixels lie in the isocenter plane, to the right and up. Any pinhole camera is a shot with one of these.
struct Detector {
    glm::dvec2 centre_mm{0};
    glm::dvec2 row_step{0, -1}; ///< In columns. A column's own step is always to the right.

    bool operator==(const Detector&) const = default;
};

/// Everything that decides the values of one image, given the volume and its calibration.
struct Shot {
    Angles angles;
    PatientPosition position = PatientPosition::hfs;
    glm::dvec3 isocenter_mm{0};
    double sad_mm = 1000;
    bool parallel = false;
    std::optional<double> stop_mm; ///< Rays end this far beyond the isocenter plane.
    glm::ivec2 size{1024, 1024};
    double pixel_mm = 1; ///< Measured in the isocenter plane.
    Interpolation interpolation = Interpolation::linear;
    Detector detector;
    Look look;

    bool operator==(const Shot&) const = default;

    Orientation orientation() const { return orientation_of(angles, position); }
    glm::dvec3 source_mm() const { return isocenter_mm + sad_mm * orientation().towards_source(); }
    /// From one column, and one row, to the next.
    glm::dmat2 pixel_steps_mm() const { return pixel_mm * glm::dmat2({1, 0}, detector.row_step); }
    /// How far right of and above the isocenter a pixel looks.
    glm::dvec2 offset_mm(glm::dvec2 pixel) const {
        return detector.centre_mm + pixel_steps_mm() * (pixel - centre_pixel());
    }
    glm::dvec2 pixel_at(glm::dvec2 offset) const;
    glm::dvec2 centre_pixel() const { return glm::dvec2(size - 1) / 2.0; }
    std::size_t pixel_count() const { return static_cast<std::size_t>(size.x) * size.y; }

    /// With the same field of view across its shorter side.
    Shot resized(glm::ivec2 new_size) const;
    /// Shots that differ only in their images give the same depth at every point.
    Shot without_image() const {
        return {angles, position, isocenter_mm, sad_mm, parallel, {}, {1, 1}, 1, interpolation};
    }

    /// Throws UsageError if a figure is out of range or not a number.
    void validate() const;

    /// The command-line options that give this shot.
    std::string as_options() const;
    /// Those of them that say nothing about the image.
    std::string beam_options() const;
    /// Those that do not give the beam's direction either.
    std::string source_options() const;
};

} // namespace raydepth
