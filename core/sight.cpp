#include "core/sight.hpp"

#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace raydepth {
namespace {

/// With fewer than two samples a voxel, a thin wall comes and goes from ray to ray.
double step_mm_for(const Grid& grid) {
    constexpr double most_steps = 8192;
    const glm::dvec3 spacing_mm = grid.spacing_mm();
    return std::max(glm::compMin(spacing_mm) / 2, glm::length(spacing_mm * glm::dvec3(grid.size)) / most_steps);
}

} // namespace

float extinction_per_mm(float opacity) {
    return -std::log1p(-std::min(opacity, 0.9999F));
}

Sight::Sight(std::shared_ptr<const Scenery> scenery, const Look& look, const VoxelBox& crop)
    : scenery_(std::move(scenery)), view_{.mode = look.mode, .by_depth = look.by_depth} {
    const auto& [values, bricks] = *scenery_;
    view_.low = narrowed(glm::vec3(crop.low) + 0.5F);
    view_.high = narrowed(glm::vec3(crop.low + crop.size) + 0.5F);
    view_.steps_mm = columns_of(values.grid().steps_mm);
    view_.normals = columns_of(glm::transpose(glm::inverse(values.grid().steps_mm)));
    view_.step_mm = static_cast<float>(step_mm_for(values.grid()));
    view_.lowest_hu = static_cast<float>(values.lowest_hu());
    view_.hu_per_code = static_cast<float>(values.hu_per_code());
    if (look.mode != Mode::mip)
        clearances_ =
            bricks.clearances(look.mode == Mode::surface ? take_level(look.level_hu) : take_transfer(look.transfer()));
    view_.tallies = tallies_.data();
    view_.clearances = {clearances_.data(), bricks.counts.x, bricks.counts.y};
    view_.brick_highest = {bricks.highest.data(), bricks.counts.x, bricks.counts.y};
    view_.pile_highest = {bricks.pile_highest.data(), bricks.pile_counts.x, bricks.pile_counts.y};
}

std::vector<int> Sight::take_level(double level_hu) {
    const ValueGrid& values = scenery_->values;
    view_.first_shown = values.level_code(level_hu);
    std::vector<int> shown_below(values.top_code() + 2);
    for (int code = 0; code <= values.top_code(); ++code)
        shown_below[code + 1] = shown_below[code] + (static_cast<float>(code) >= view_.first_shown ? 1 : 0);
    return shown_below;
}

std::vector<int> Sight::take_transfer(const Transfer& transfer) {
    constexpr int most_bins = 8192;
    const ValueGrid& values = scenery_->values;
    const int codes_per_bin = values.top_code() / most_bins + 1, bins = values.top_code() / codes_per_bin + 2;
    std::vector<glm::dvec4> sums(bins + 1, glm::dvec4(0));
    for (int bin = 0; bin < bins; ++bin) {
        const double hu = values.lowest_hu() + values.hu_per_code() * bin * codes_per_bin;
        const auto [colour, opacity] = appearance_at(transfer, static_cast<float>(hu));
        sums[bin + 1] = sums[bin] + double{extinction_per_mm(opacity)} * glm::dvec4(colour, 1);
    }
    const double unit = std::max(sums.back().a, 1e-9) / 2e9;
    for (const glm::dvec4& sum : sums) {
        const glm::ivec4 whole = sum / unit;
        tallies_.push_back({{whole.r, whole.g, whole.b, whole.a}});
    }
    view_.tallies_per_code = 1 / static_cast<float>(codes_per_bin);
    view_.extinction_per_mm = static_cast<float>(unit);

    view_.first_shown = 65536;
    std::vector<int> shown_below(values.top_code() + 2);
    for (int code = 0; code <= values.top_code(); ++code) {
        const int bin = (code + codes_per_bin / 2) / codes_per_bin;
        const bool shows = tallies_[bin + 1].sums[3] > tallies_[bin].sums[3];
        shown_below[code + 1] = shown_below[code] + (shows ? 1 : 0);
        if (!shows) continue;
        view_.first_shown = std::min(view_.first_shown, static_cast<float>(code) - 0.5F);
        view_.last_shown = static_cast<float>(code) + 0.5F;
    }
    return shown_below;
}

} // namespace raydepth
