#pragma once

#include "core/names.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

namespace raydepth {

/// How the patient lies on the couch: head or feet first; supine, prone, or on the left or right side.
enum class PatientPosition : std::uint8_t { hfs, hfp, ffs, ffp, hfdl, hfdr, ffdl, ffdr };
template <>
inline constexpr std::array names_of<PatientPosition>{"HFS", "HFP", "FFS", "FFP", "HFDL", "HFDR", "FFDL", "FFDR"};

/// The side of the patient that the source is on.
enum class Side : std::uint8_t { ap, pa, left, right, superior, inferior };
template <>
inline constexpr std::array names_of<Side>{"ap", "pa", "left", "right", "superior", "inferior"};

/// IEC 61217 machine angles.
struct Angles {
    double gantry_deg = 0;
    double couch_deg = 0;
    double collimator_deg = 0;

    bool operator==(const Angles&) const = default;
};

/// The axes of a beam's-eye view: unit vectors in patient space (LPS).
struct Orientation {
    glm::dvec3 right;
    glm::dvec3 up;

    glm::dvec3 towards_source() const;
};

Orientation orientation_of(const Angles& angles, PatientPosition position);

/// The angles that give `orientation`, each in [0, 360), with the couch within 90 degrees of zero.
Angles angles_of(const Orientation& orientation, PatientPosition position);

/// A head-up view. Azimuth runs from the front towards the patient's left; elevation towards the head.
Orientation anatomical(double azimuth_deg, double elevation_deg);
Orientation anatomical(Side side);

/// The head-up view that lies a step of (azimuth, elevation) from `start`. It stops at the poles.
Orientation orbited(const Orientation& start, glm::dvec2 step_deg);

} // namespace raydepth
