#include "core/angle_map.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>

namespace raydepth {
namespace {

constexpr glm::vec2 top_left_margin{46, 28}, bottom_right_margin{84, 40};

/// The cells that get a label: those at round angles if there are any, and never more than `room` of them.
std::vector<std::size_t> labelled(const std::vector<double>& angles_deg, float room) {
    std::vector<std::size_t> cells;
    for (const double step_deg : {0.01, 1.0, 5.0, 10.0, 30.0, 45.0, 90.0, 180.0}) {
        cells.clear();
        for (std::size_t at = 0; at < angles_deg.size(); ++at) {
            if (std::abs(std::remainder(angles_deg[at], step_deg)) < 1e-6) cells.push_back(at);
        }
        if (!cells.empty() && static_cast<float>(cells.size()) <= room) return cells;
    }
    return {0, angles_deg.size() - 1};
}

} // namespace

float value_mm(const TargetDepth& depth, Statistic statistic) {
    if (!depth.why_masked.empty()) return NAN;
    const DepthStats& stats = depth.stats;
    const std::array<double, 4> values{stats.mean_mm(), stats.max_mm, stats.min_mm, stats.spread_mm()};
    return static_cast<float>(values.at(static_cast<std::size_t>(statistic)));
}

std::string describe(const TargetDepth& depth) {
    if (!depth.why_masked.empty()) return "masked, as " + depth.why_masked;
    const DepthStats& stats = depth.stats;
    if (stats.count == 1) return fmt::format("{:.1f} mm", stats.sum);
    return fmt::format("minimum {:.1f}, mean {:.1f}, maximum {:.1f}, spread {:.1f} mm", stats.min_mm, stats.mean_mm(),
                       stats.max_mm, stats.spread_mm());
}

AngleChart::AngleChart(const AngleMap& map, Statistic statistic, glm::ivec2 size, float scale)
    : map_(&map), statistic_(statistic), size_(size), scale_(scale),
      display_{.colour_map = ColourMap::viridis,
               .quantity =
                   map.is_difference && statistic != Statistic::spread ? Quantity::difference : Quantity::depth} {
    const glm::vec2 room = glm::max(glm::vec2(size) - scale * (top_left_margin + bottom_right_margin), 1.0F);
    corner_ = scale * top_left_margin + glm::vec2(0, room.y);
    cell_ = room / glm::vec2(map.gantry_deg.size(), map.couch_deg.size()) * glm::vec2(1, -1);

    DepthStats all;
    for (const TargetDepth& depth : map.depths) {
        if (depth.why_masked.empty()) all.add(value_mm(depth, statistic));
    }
    if (all.count == 0) return;
    const float farthest = std::max({-all.min_mm, all.max_mm, 0.5F});
    display_.window_ends = display_.is_difference() ? glm::vec2(-farthest, farthest)
                                                    : glm::vec2(std::floor(all.min_mm), std::floor(all.max_mm) + 1);
}

Annotations::Box AngleChart::box_of(std::size_t cell) const {
    const glm::vec2 at(cell % map_->gantry_deg.size(), cell / map_->gantry_deg.size());
    const float mm = value_mm(map_->depths[cell], statistic_);
    return {glm::round(corner_ + (at + glm::vec2(0, 1)) * cell_), glm::round(corner_ + (at + glm::vec2(1, 0)) * cell_),
            glm::vec4(display_.colour_of(mm), 1)};
}

std::optional<std::size_t> AngleChart::cell_at(glm::vec2 place) const {
    const glm::vec2 at = glm::floor((place - corner_) / cell_), cells(map_->gantry_deg.size(), map_->couch_deg.size());
    if (at != glm::clamp(at, glm::vec2(0), cells - 1.0F)) return std::nullopt;
    return static_cast<std::size_t>(at.y * cells.x + at.x);
}

Annotations AngleChart::marks(const std::string& calibration) const {
    Sheet sheet(size_, scale_);
    for (std::size_t cell = 0; cell < map_->depths.size(); ++cell) sheet.marks.boxes.push_back(box_of(cell));

    const glm::vec2 corner = corner_ / scale_, cell = cell_ / scale_;
    const glm::vec2 room = sheet.size - top_left_margin - bottom_right_margin;
    for (const std::size_t at : labelled(map_->gantry_deg, room.x / 36))
        sheet.label(fmt::format("{:g}", map_->gantry_deg[at]),
                    corner + glm::vec2((static_cast<float>(at) + 0.5F) * cell.x, 4), {0.5F, 0});
    for (const std::size_t at : labelled(map_->couch_deg, room.y / 18))
        sheet.label(fmt::format("{:g}", map_->couch_deg[at]),
                    corner + glm::vec2(-6, (static_cast<float>(at) + 0.5F) * cell.y), {1, 0.5F});
    sheet.label("Gantry (°)", corner + glm::vec2(room.x / 2, 21), {0.5F, 0});
    sheet.label("Couch (°)", {4, 6}, {0, 0});

    constexpr std::array names{"Mean", "Maximum", "Minimum", "Spread of"};
    sheet.label(fmt::format("{} {} {}, {}", names.at(static_cast<std::size_t>(statistic_)),
                            map_->is_difference ? "change in depth to" : "depth to", map_->target, calibration),
                {corner.x + room.x / 2, 6}, {0.5F, 0});
    const auto is_masked = [](const TargetDepth& depth) { return !depth.why_masked.empty(); };
    if (std::ranges::any_of(map_->depths, is_masked))
        sheet.label("Grey: through the scan's edge", corner + glm::vec2(room.x, 21), {1, 0});
    if (display_.window_ends) sheet.colour_bar(display_, {sheet.size.x - 14, corner.y}, room.y - 6);
    return std::move(sheet.marks);
}

} // namespace raydepth
