#pragma once

#include "core/names.hpp"

#include <glm/vec3.hpp>

#include <cstdint>

namespace raydepth {

enum class ColourMap : std::uint8_t { inferno, viridis, cividis, grey, film };
template <>
inline constexpr std::array names_of<ColourMap>{"inferno", "viridis", "cividis", "grey", "film"};

/// sRGB, from 0 to 1, at even steps along a map. Colours between them are blended linearly.
using ColourTable = std::array<glm::vec3, 17>;

/// Of 0xRRGGBB.
glm::vec3 colour_from_hex(std::uint32_t code);

const ColourTable& colour_table(ColourMap map);

/// For differences: blue, through near black at its middle, to orange.
const ColourTable& diverging_table();

/// The colour that lies `share` of the way along, from 0 to 1.
glm::vec3 colour_at(const ColourTable& table, float share);

} // namespace raydepth
