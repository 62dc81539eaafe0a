#include "core/display.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace raydepth {
namespace {
namespace glsl {
using namespace glm;
#include "shaders/shading.glsl"
} // namespace glsl
} // namespace

std::string Display::as_options() const {
    return fmt::format("{}{}{}{}", is_difference ? "" : fmt::format("--colours {}", name_of(colour_map)),
                       window_mm ? fmt::format(" --window {},{}", window_mm->x, window_mm->y) : "",
                       contour_mm > 0 ? fmt::format(" --contours {}", contour_mm) : "",
                       annotated ? "" : " --no-annotations");
}

glm::vec3 Display::colour_of(float depth_mm) const {
    return std::isnan(depth_mm) ? glsl::no_depth_colour : colour_at(colours(), glsl::window_share(depth_mm, window()));
}

float Display::line_interval_mm() const {
    return contour_mm > 0 ? contour_mm : static_cast<float>(round_step_below((window().y - window().x) / 5));
}

glm::vec2 fitting_window_mm(std::span<const float> depth_mm, bool are_differences, double share_beyond) {
    constexpr std::size_t enough_samples = 1 << 18;
    // An odd stride does not fall into step with rows of the usual widths.
    const std::size_t stride = (depth_mm.size() / enough_samples) | 1;
    std::vector<float> samples{0};
    for (std::size_t at = 0; at < depth_mm.size(); at += stride) {
        if (!std::isnan(depth_mm[at])) samples.push_back(std::abs(depth_mm[at]));
    }
    // Along the patient's outline a difference is as large as the patient, and says little.
    const double share = are_differences ? std::max(share_beyond, 0.02) : share_beyond;
    const auto deep = samples.end() - 1 - static_cast<std::ptrdiff_t>(share * static_cast<double>(samples.size()));
    std::ranges::nth_element(samples, deep);
    const double deepest = std::max(*deep, 1.0F);
    const double step = round_step_below(deepest / 10), high = std::ceil(deepest / step) * step;
    return {are_differences ? -high : 0, high};
}

double round_step_below(double limit) {
    const double power = std::pow(10, std::floor(std::log10(limit)));
    if (limit >= 5 * power) return 5 * power;
    return limit >= 2 * power ? 2 * power : power;
}

glm::vec3 shade(std::span<const float> depth_mm, glm::ivec2 size, glm::ivec2 pixel, const Display& display) {
    const auto depth_at = [&](int right, int down) {
        const glm::ivec2 at = glm::clamp(pixel + glm::ivec2(right, down), glm::ivec2(0), size - 1);
        return depth_mm[static_cast<std::size_t>(at.y) * size.x + at.x];
    };
    const float depth = depth_at(0, 0);
    const glm::vec2 gradient = 0.5F * glm::vec2(depth_at(1, 0) - depth_at(-1, 0), depth_at(0, 1) - depth_at(0, -1));
    return glsl::with_contour(display.colour_of(depth), depth, gradient, display.contour_mm);
}

} // namespace raydepth
