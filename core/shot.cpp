#include "core/shot.hpp"

#include "core/error.hpp"

namespace raydepth {
namespace {

void require_within(const char* option, double value, double lowest, double highest) {
    const bool within = value >= lowest && value <= highest;
    if (!within) throw UsageError("{} must be from {:g} to {:g}, not {:g}", option, lowest, highest, value);
}

} // namespace

void Shot::validate() const {
    constexpr double max_angle_deg = 3600;
    require_within("--gantry", angles.gantry_deg, -max_angle_deg, max_angle_deg);
    require_within("--couch", angles.couch_deg, -max_angle_deg, max_angle_deg);
    require_within("--collimator", angles.collimator_deg, -max_angle_deg, max_angle_deg);
    for (int axis = 0; axis < 3; ++axis) {
        require_within("each part of --isocenter", isocenter_mm[axis], -max_distance_mm, max_distance_mm);
    }
    require_within("--sad", sad_mm, min_sad_mm, max_distance_mm);
    if (stop_mm) require_within("--stop, which cannot lie behind the source,", *stop_mm, -sad_mm, max_distance_mm);
    for (int axis = 0; axis < 2; ++axis) require_within("each side of --size", size[axis], 1, max_image_side);
    require_within("--pixel", pixel_mm, min_pixel_mm, max_pixel_mm);
}

std::string Shot::source_options() const {
    return fmt::format("--position {} --isocenter {:.10g},{:.10g},{:.10g} --sad {:.10g}{} --interpolation {}",
                       name_of(position), isocenter_mm.x, isocenter_mm.y, isocenter_mm.z, sad_mm,
                       parallel ? " --parallel" : "", name_of(interpolation));
}

std::string Shot::beam_options() const {
    return fmt::format("--gantry {:.10g} --couch {:.10g} --collimator {:.10g} {}", angles.gantry_deg, angles.couch_deg,
                       angles.collimator_deg, source_options());
}

std::string Shot::as_options() const {
    return fmt::format("{}{} --size {}x{} --pixel {:.10g}", beam_options(),
                       stop_mm ? fmt::format(" --stop {:.10g}", *stop_mm) : "", size.x, size.y, pixel_mm);
}

} // namespace raydepth
