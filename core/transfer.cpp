#include "core/transfer.hpp"

#include "core/colour_map.hpp"
#include "core/error.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace raydepth {

const Transfer& transfer_of(Preset preset) {
    static const std::array<Transfer, names_of<Preset>.size()> presets{{
        {{160, 0, 0xB0623C}, {260, 0.3F, 0xE0B484}, {420, 0.8F, 0xF0E0C4}, {1200, 0.9F, 0xFAF6EC}},
        {{-10, 0, 0x8C2A20},
         {60, 0.35F, 0xC05040},
         {140, 0.45F, 0xE08C68},
         {300, 0.8F, 0xF0E0C4},
         {1200, 0.9F, 0xFAF6EC}},
        {{-760, 0, 0x4890D8}, {-640, 0.08F, 0x80C8F0}, {-480, 0.35F, 0xFFE8DC}, {-350, 0, 0xFFB4A0}},
        {{-550, 0, 0xD8A080}, {-350, 0.85F, 0xEBBC9C}, {300, 0.9F, 0xF0C8AA}},
        {{120, 0, 0x800C0C},
         {190, 0.3F, 0xC82820},
         {310, 0.6F, 0xE8704C},
         {480, 0.8F, 0xF0E0C4},
         {1200, 0.9F, 0xFAF6EC}},
    }};
    return presets.at(static_cast<std::size_t>(preset));
}

Appearance appearance_at(const Transfer& transfer, float hu) {
    const auto after = std::ranges::upper_bound(transfer, hu, {}, &TransferPoint::hu);
    const TransferPoint& below = after == transfer.begin() ? *after : *std::prev(after);
    const TransferPoint& above = after == transfer.end() ? below : *after;
    const float share = above.hu > below.hu ? (hu - below.hu) / (above.hu - below.hu) : 0;
    return {glm::mix(colour_from_hex(below.colour), colour_from_hex(above.colour), share),
            glm::mix(below.opacity, above.opacity, share)};
}

Transfer shifted(const Transfer& transfer, float step_hu) {
    Transfer moved = transfer;
    for (TransferPoint& point : moved) point.hu += step_hu;
    const bool is_valid = std::max(-moved.front().hu, moved.back().hu) <= farthest_hu &&
                          std::ranges::adjacent_find(moved, {}, &TransferPoint::hu) == moved.end();
    return is_valid ? moved : transfer;
}

void validate_transfer(const Transfer& transfer) {
    if (transfer.size() < 2 || transfer.size() > max_transfer_points)
        throw UsageError("--transfer takes 2 to {} points, not {}", max_transfer_points, transfer.size());
    for (const TransferPoint& point : transfer) {
        require_within("each HU of --transfer", point.hu, -farthest_hu, farthest_hu);
        require_within("each opacity of --transfer", point.opacity, 0, 1);
    }
    const auto falls = std::ranges::adjacent_find(transfer, std::greater_equal{}, &TransferPoint::hu);
    if (falls != transfer.end())
        throw UsageError("the HU of --transfer must rise, and {:g} is followed by {:g}", falls->hu, falls[1].hu);
}

std::string transfer_text(const Transfer& transfer) {
    std::string text;
    for (const auto& [hu, opacity, colour] : transfer)
        text += fmt::format("{}{}:{}:{:06x}", text.empty() ? "" : ",", hu, opacity, colour);
    return text;
}

} // namespace raydepth
