#include "core/display.hpp"

#include "core/error.hpp"
#include "core/shot.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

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
    std::string options;
    if (is_measure(quantity) && !is_difference()) options += fmt::format(" --colours {}", name_of(chosen_colours()));
    if (is_measure(quantity) && window_ends) options += fmt::format(" --window {},{}", window_ends->x, window_ends->y);
    if (takes_contours() && contour_mm > 0) options += fmt::format(" --contours {}", contour_mm);
    return options + (annotated ? "" : " --no-annotations");
}

ColourMap Display::chosen_colours() const {
    if (colour_map) return *colour_map;
    if (quantity == Quantity::attenuation) return ColourMap::film;
    if (quantity == Quantity::hu) return ColourMap::grey;
    // Inferno's shallow end is black, and would hide the shading.
    return quantity == Quantity::lighted_depth ? ColourMap::viridis : ColourMap::inferno;
}

glm::vec3 Display::colour_of(float value) const {
    return std::isnan(value) ? glsl::no_depth_colour : colour_at(colours(), glsl::window_share(value, window()));
}

float Display::line_interval_mm() const {
    return contour_mm > 0 ? contour_mm : static_cast<float>(round_step_below((window().y - window().x) / 5));
}

glm::vec2 fitting_window(std::span<const float> values, Quantity quantity, double share_beyond) {
    constexpr std::size_t enough_samples = 1 << 18;
    constexpr float darkest_hu = -200; // Fat is black, which leaves the greys to vessels and bone.
    const bool are_differences = quantity == Quantity::difference;
    // An odd stride does not fall into step with rows of the usual widths.
    const std::size_t stride = (values.size() / enough_samples) | 1;
    std::vector<float> samples{0};
    for (std::size_t at = 0; at < values.size(); at += stride) {
        if (!std::isnan(values[at])) samples.push_back(are_differences ? std::abs(values[at]) : values[at]);
    }
    // Along the patient's outline a difference is as large as the patient, and a surface's depth says as little.
    const double share = quantity == Quantity::depth
                             ? share_beyond
                             : std::max(share_beyond, quantity == Quantity::attenuation ? 0.005 : 0.02);
    const auto top = samples.end() - 1 - static_cast<std::ptrdiff_t>(share * static_cast<double>(samples.size()));
    std::ranges::nth_element(samples, top);
    const double greatest = std::max(*top, quantity == Quantity::attenuation ? narrowest_window : 1.0F);
    const double step = round_step_below(greatest / 10), high = std::ceil(greatest / step) * step;
    if (quantity == Quantity::hu) return {std::max(std::ranges::min(samples), darkest_hu), high};
    return {are_differences ? -high : 0, high};
}

glm::vec2 checked_window(double low, double high) {
    const bool is_valid = high - low >= 0.999 * narrowest_window && std::max(-low, high) <= max_distance_mm;
    if (!is_valid)
        throw UsageError("--window must rise by {:g} or more, and stay within {:g}", narrowest_window, max_distance_mm);
    return {low, high};
}

double round_step_below(double limit) {
    const double power = std::pow(10, std::floor(std::log10(limit)));
    if (limit >= 5 * power) return 5 * power;
    return limit >= 2 * power ? 2 * power : power;
}

glm::vec3 shade(std::span<const float> values, glm::ivec2 size, glm::ivec2 pixel, const Display& display) {
    const auto depth_at = [&](int right, int down) {
        const glm::ivec2 at = glm::clamp(pixel + glm::ivec2(right, down), glm::ivec2(0), size - 1);
        return values[static_cast<std::size_t>(at.y) * size.x + at.x];
    };
    const float depth = depth_at(0, 0);
    if (display.quantity == Quantity::colour) return glsl::unpacked_colour(depth);
    if (display.quantity == Quantity::light) return glsl::lighted(glsl::surface_colour, depth);
    if (display.quantity == Quantity::lighted_depth) return glsl::lighted(display.colour_of(depth), depth);
    if (!display.takes_contours()) return display.colour_of(depth);
    const glm::vec2 gradient = 0.5F * glm::vec2(depth_at(1, 0) - depth_at(-1, 0), depth_at(0, 1) - depth_at(0, -1));
    return glsl::with_contour(display.colour_of(depth), depth, gradient, display.contour_mm);
}

void shade_all(std::span<const float> values, glm::ivec2 size, const Display& display, std::span<glm::u8vec3> colours) {
    tbb::parallel_for(0, size.y, [&](int y) {
        for (int x = 0; x < size.x; ++x)
            colours[static_cast<std::size_t>(y) * size.x + x] = 255.0F * shade(values, size, {x, y}, display) + 0.5F;
    });
}

} // namespace raydepth
