#include "core/shot.hpp"

#include "core/block.hpp"
#include "core/error.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace raydepth {

glm::dvec2 Shot::pixel_at(glm::dvec2 offset) const {
    return centre_pixel() + glm::inverse(pixel_steps_mm()) * (offset - detector.centre_mm);
}

Shot Shot::resized(glm::ivec2 new_size) const {
    Shot shot = *this;
    const double growth = static_cast<double>(std::min(new_size.x, new_size.y)) / std::min(size.x, size.y);
    shot.pixel_mm = std::clamp(pixel_mm / growth, min_pixel_mm, max_pixel_mm);
    shot.size = new_size;
    return shot;
}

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
    constexpr double most_stretch = 100;
    require_within("the image's distance from the axis", glm::length(detector.centre_mm), 0, max_distance_mm);
    require_within("a pixel's height over its width", std::abs(detector.row_step.y), 1 / most_stretch, most_stretch);
    require_within("a pixel's skew", detector.row_step.x, -most_stretch, most_stretch);
    look.validate();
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
    std::string options = beam_options();
    if (stop_mm) options += fmt::format(" --stop {:.10g}", *stop_mm);
    options += fmt::format(" --size {} --pixel {:.10g}", size_text(size), pixel_mm);
    if (detector != Detector{}) {
        options += fmt::format(" --detector {:.10g},{:.10g},{:.10g},{:.10g}", detector.centre_mm.x,
                               detector.centre_mm.y, detector.row_step.x, detector.row_step.y);
    }
    return options + look.as_options();
}

} // namespace raydepth
