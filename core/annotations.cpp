#include "core/annotations.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {
namespace {

constexpr float text_height = Sheet::text_height, margin = 14;
constexpr glm::vec4 white(1);

void add_scale_bar(Sheet& sheet, const Shot& shot) {
    const double mm_per_unit = shot.pixel_mm * sheet.scale();
    const double length_mm = round_step_below(0.22 * sheet.size.x * mm_per_unit);
    const glm::vec2 low(margin, sheet.size.y - margin - 6);
    const glm::vec2 high = low + glm::vec2(length_mm / mm_per_unit, 2);
    sheet.box(low + 1.0F, high + 1.0F, Annotations::shadow);
    sheet.box(low, high, white);
    const bool has_room = sheet.size.x >= 400 && !shot.parallel;
    sheet.label(fmt::format("{:g} mm{}", length_mm, has_room ? " at isocenter" : ""), low - glm::vec2(0, 4), {0, 1});
}

void add_caption(Sheet& sheet, const Shot& shot, const Caption& caption) {
    if (sheet.size.x < 400) return;
    std::string subject = shot.look.summary();
    if (shot.look.mode == Mode::depth || shot.look.quantity() == Quantity::lighted_depth)
        subject += (subject.empty() ? "" : ", ") + caption.calibration;
    std::vector<std::string> lines{fmt::format("G {:.1f}°  T {:.1f}°  C {:.1f}°", shot.angles.gantry_deg,
                                               shot.angles.couch_deg, shot.angles.collimator_deg),
                                   fmt::format("{}, {}", name_of(shot.position), subject)};
    if (shot.stop_mm) lines.push_back(fmt::format("Stop plane at {:+g} mm", *shot.stop_mm));
    lines.insert(lines.end(), caption.lines.begin(), caption.lines.end());
    glm::vec2 at(margin, margin - 2);
    for (std::string& line : lines) {
        sheet.label(std::move(line), at, {0, 0});
        at.y += text_height + 4;
    }
}

} // namespace

void Sheet::box(glm::vec2 low, glm::vec2 high, glm::vec4 colour) {
    marks.boxes.push_back({glm::round(low * scale_), glm::round(high * scale_), colour});
}

void Sheet::label(std::string text, glm::vec2 at, glm::vec2 pivot, float height) {
    marks.labels.push_back({std::move(text), at * scale_, pivot, std::round(height * scale_)});
}

void Sheet::colour_bar(const Display& display, glm::vec2 high, float length) {
    const glm::vec2 low = high - glm::vec2(12, length);
    box(low - 1.0F, high + 1.0F, {1, 1, 1, 0.55F});
    const int bands = static_cast<int>(length * scale_);
    for (int band = 0; band < bands; ++band) {
        const float from = static_cast<float>(band) / static_cast<float>(bands);
        const float to = static_cast<float>(band + 1) / static_cast<float>(bands);
        box({low.x, high.y - to * length}, {high.x, high.y - from * length},
            {colour_at(display.colours(), (from + to) / 2), 1});
    }

    const glm::dvec2 window = display.window();
    const double step = round_step_below((window.y - window.x) * std::clamp(56 / length, 0.01F, 1.0F));
    const double first_tick = std::ceil(window.x / step);
    for (int tick = 0; (first_tick + tick) * step <= window.y + 1e-3 * step; ++tick) {
        const double depth = (first_tick + tick) * step;
        const float y = high.y - length * static_cast<float>((depth - window.x) / (window.y - window.x));
        box({low.x - 5, y - 0.5F}, {low.x - 1, y + 0.5F}, white);
        label(fmt::format("{:g}", depth), {low.x - 8, y}, {1, 0.5});
    }
    const char* units = display.is_difference() ? "mm change" : units_of(display.quantity);
    label(display.uncalibrated ? "uncalibrated" : units, {high.x + 1, low.y - 10}, {1, 1});
}

void Sheet::letters(const Orientation& view, float inset, float height) {
    for (const glm::vec2 side : {glm::vec2(1, 0), glm::vec2(-1, 0), glm::vec2(0, 1), glm::vec2(0, -1)}) {
        const glm::dvec3 direction = static_cast<double>(side.x) * view.right - static_cast<double>(side.y) * view.up;
        label(direction_letters(direction), size / 2.0F + side * (size / 2.0F - inset), 0.5F + side / 2.0F, height);
    }
}

std::string direction_letters(const glm::dvec3& direction) {
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, std::greater{}, [&](int axis) { return std::abs(direction[axis]); });
    std::string letters;
    for (const int axis : axes) {
        if (std::abs(direction[axis]) > 0.3) letters += (direction[axis] > 0 ? "LPS" : "RAI")[axis];
    }
    return letters;
}

Annotations annotate(const Shot& shot, const Display& display, const Caption& caption, float scale) {
    Sheet sheet(shot.size, scale);
    if (!display.annotated || std::min(sheet.size.x, sheet.size.y) < 200) return {};
    if (is_measure(display.quantity))
        sheet.colour_bar(display, sheet.size - glm::vec2(margin, margin + 4),
                         std::min(0.5F * sheet.size.y - 62, 260.0F));
    add_scale_bar(sheet, shot);
    const Orientation view = shot.orientation();
    sheet.letters({view.right, shot.detector.row_step.y < 0 ? view.up : -view.up}, margin - 3, 19);
    add_caption(sheet, shot, caption);
    return std::move(sheet.marks);
}

} // namespace raydepth
