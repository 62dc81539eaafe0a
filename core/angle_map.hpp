#pragma once

#include "core/annotations.hpp"
#include "core/depth_stats.hpp"

#include <optional>
#include <string>
#include <vector>

namespace raydepth {

/// How deep a point or a structure lies from one direction.
struct TargetDepth {
    DepthStats stats;
    std::string why_masked; ///< If set, the depths would read too shallow, and are left out.
};

enum class Statistic : std::uint8_t { mean, max, min, spread };
template <>
inline constexpr std::array names_of<Statistic>{"mean", "max", "min", "spread"};

/// NaN if it is masked.
float value_mm(const TargetDepth& depth, Statistic statistic);

/// Its figures, or why there are none.
std::string describe(const TargetDepth& depth);

struct AngleMap {
    std::vector<double> gantry_deg;
    std::vector<double> couch_deg;
    std::vector<TargetDepth> depths; ///< Gantry fastest.
    std::string target;              ///< A structure's name, or "the isocenter".
    bool is_difference = false;

    Angles angles_of(std::size_t cell) const {
        return {gantry_deg[cell % gantry_deg.size()], couch_deg[cell / gantry_deg.size()]};
    }
};

/// The heat map of one statistic, laid out once for the window and for saved pictures.
class AngleChart {
public:
    /// The map must outlive it.
    AngleChart(const AngleMap& map, Statistic statistic, glm::ivec2 size, float scale);

    Annotations marks(const std::string& calibration) const;
    std::optional<std::size_t> cell_at(glm::vec2 place) const;
    Annotations::Box box_of(std::size_t cell) const;

private:
    const AngleMap* map_;
    Statistic statistic_;
    glm::ivec2 size_;
    float scale_;
    Display display_;
    glm::vec2 corner_; ///< The bottom left of the cells.
    glm::vec2 cell_;   ///< Its height is negative, as the couch angle rises upwards.
};

} // namespace raydepth
