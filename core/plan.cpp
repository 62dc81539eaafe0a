#include "core/plan.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {

std::string Beam::label() const {
    return name.empty() ? std::to_string(number) : fmt::format("{} '{}'", number, name);
}

std::string Beam::summary() const {
    const std::string title = fmt::format("{}{}{}", name, plan.empty() ? "" : " of " + plan, treats ? "" : " (set-up)");
    if (!problem.empty()) return fmt::format("{}: {}", title, problem);
    const Angles first = poses.front().angles;
    return fmt::format("{}: gantry {:g}{}, couch {:g}", title, first.gantry_deg,
                       poses.size() > 1 ? fmt::format(" to {:g}", poses.back().angles.gantry_deg) : "",
                       first.couch_deg);
}

std::vector<Pose> poses_between(const Pose& from, const Pose& to, const Angles& turn) {
    constexpr double widest_step_deg = 5;
    const double widest_deg = std::max(std::abs(turn.gantry_deg), std::abs(turn.couch_deg));
    const int steps = static_cast<int>(std::ceil(widest_deg / widest_step_deg - 1e-6));
    std::vector<Pose> poses;
    for (int step = 1; step < steps; ++step) {
        const double share = static_cast<double>(step) / steps;
        const auto along = [&](double Angles::* angle) {
            return glm::mod(from.angles.*angle + share * turn.*angle, 360.0);
        };
        poses.push_back({{along(&Angles::gantry_deg), along(&Angles::couch_deg), along(&Angles::collimator_deg)},
                         glm::mix(from.isocenter_mm, to.isocenter_mm, share)});
    }
    poses.push_back(to);
    return poses;
}

} // namespace raydepth
