#pragma once

#include "core/names.hpp"

#include <glm/vec3.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace raydepth {

inline constexpr double farthest_hu = 1e6;
inline constexpr std::size_t max_transfer_points = 32;

struct TransferPoint {
    float hu;
    float opacity;        ///< Of one millimetre, from 0 to 1.
    std::uint32_t colour; ///< sRGB, as 0xRRGGBB.

    bool operator==(const TransferPoint&) const = default;
};

/// How a shaded volume sees each HU: linear between the points, and constant beyond both ends.
using Transfer = std::vector<TransferPoint>;

enum class Preset : std::uint8_t { bone, soft_tissue, lung, skin, vessels };
template <>
inline constexpr std::array names_of<Preset>{"bone", "soft-tissue", "lung", "skin", "vessels"};

const Transfer& transfer_of(Preset preset);

struct Appearance {
    glm::vec3 colour;
    float opacity;
};

Appearance appearance_at(const Transfer& transfer, float hu);

/// With every point moved by this many HU, unless that would make it invalid.
Transfer shifted(const Transfer& transfer, float step_hu);

/// Throws UsageError unless there are 2 to max_transfer_points, with HU rising and opacities from 0 to 1.
void validate_transfer(const Transfer& transfer);

/// As --transfer takes it: "150:0:c08060,400:0.8:ffffff".
std::string transfer_text(const Transfer& transfer);

} // namespace raydepth
