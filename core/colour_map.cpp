#include "core/colour_map.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth {
namespace {

constexpr std::size_t stops = ColourTable{}.size();

ColourTable from_hex(const std::array<unsigned, stops>& codes) {
    ColourTable table{};
    std::ranges::transform(codes, table.begin(), colour_from_hex);
    return table;
}

/// The exponent above 1 gives the toe of a film, which keeps the lungs dark.
ColourTable grey_ramp(float exponent) {
    ColourTable table{};
    for (std::size_t stop = 0; stop < stops; ++stop)
        table[stop] = glm::vec3(std::pow(static_cast<float>(stop) / (stops - 1), exponent));
    return table;
}

} // namespace

glm::vec3 colour_from_hex(std::uint32_t code) {
    return glm::vec3(code >> 16, (code >> 8) & 255, code & 255) / 255.0F;
}

const ColourTable& colour_table(ColourMap map) {
    // Sampled from Matplotlib's maps: inferno and viridis by van der Walt, Smith and Firing; cividis by Nuñez,
    // Anderton and Renslow.
    static const std::array tables{
        from_hex({0x000004, 0x0B0724, 0x210C4A, 0x3C0965, 0x57106D, 0x70196E, 0x89226A, 0xA32B61, 0xBB3755, 0xD14644,
                  0xE35932, 0xF1711E, 0xF98D0A, 0xFCAB0F, 0xF9CA32, 0xF2E865, 0xFCFFA4}),
        from_hex({0x440154, 0x48186A, 0x472D7B, 0x424086, 0x3B528B, 0x33638D, 0x2C728E, 0x26818E, 0x21908C, 0x1F9F88,
                  0x28AE80, 0x3EBC74, 0x5DC963, 0x82D34C, 0xABDC32, 0xD5E21A, 0xFDE725}),
        from_hex({0x00224E, 0x002E6A, 0x1A386F, 0x32436D, 0x434E6C, 0x52596D, 0x61656F, 0x6F7073, 0x7C7B78, 0x8B8778,
                  0x9B9376, 0xABA072, 0xBBAD6C, 0xCCBA64, 0xDDC958, 0xEFD748, 0xFEE838}),
        grey_ramp(1), grey_ramp(1.45F)};
    return tables.at(static_cast<std::size_t>(map));
}

const ColourTable& diverging_table() {
    static const ColourTable table =
        from_hex({0xB8E4FF, 0x86CCFA, 0x58B0F0, 0x3B92DC, 0x2C74BA, 0x235791, 0x1C3D66, 0x15253C, 0x111113, 0x3A1C14,
                  0x642816, 0x8F3817, 0xB84E19, 0xDA6A22, 0xF08D3C, 0xFAB268, 0xFFD9A3});
    return table;
}

glm::vec3 colour_at(const ColourTable& table, float share) {
    const float at = std::clamp(share, 0.0F, 1.0F) * (stops - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(at), stops - 2);
    return glm::mix(table[below], table[below + 1], at - static_cast<float>(below));
}

} // namespace raydepth
