#pragma once

#include "core/transfer.hpp"

#include <string>

namespace raydepth {

enum class Mode : std::uint8_t { depth, drr, mip, volume, surface };
template <>
inline constexpr std::array names_of<Mode>{"depth", "drr", "mip", "volume", "surface"};

/// What a pixel's float holds.
enum class Quantity : std::uint8_t {
    depth,
    difference,   ///< Of two depths. It has a sign.
    attenuation,  ///< The line integral of the linear attenuation coefficient.
    hu,           ///< The greatest along the ray.
    colour,       ///< See packed_colour.
    light,        ///< On a surface, or NaN beside it. See with_light.
    lighted_depth ///< The same, in the depth of that surface.
};

inline constexpr double min_energy_kev = 15, max_energy_kev = 20000;

/// What is made of each ray. Only the members that the mode names count.
struct Look {
    Mode mode = Mode::depth;
    double energy_kev = 60;       ///< drr
    Preset preset = Preset::bone; ///< volume
    Transfer edited;              ///< volume: unless it is empty, it takes the preset's place.
    double level_hu = 300;        ///< surface
    bool by_depth = false;        ///< surface

    bool operator==(const Look&) const = default;

    const Transfer& transfer() const { return edited.empty() ? transfer_of(preset) : edited; }
    /// Whether rays sample HU, and not densities.
    bool samples_hu() const { return mode != Mode::depth && mode != Mode::drr; }
    Quantity quantity() const;
    /// Such as "radiograph at 60 keV". It is empty for a depth map.
    std::string summary() const;

    /// Throws UsageError if a figure is out of range.
    void validate() const;
    /// The command-line options that give this look, each after a space.
    std::string as_options() const;
};

/// Whether the floats are figures that are worth saving, and that a colour bar explains.
constexpr bool is_measure(Quantity quantity) {
    return quantity != Quantity::colour && quantity != Quantity::light;
}
const char* meaning_of(Quantity quantity);
const char* units_of(Quantity quantity);

} // namespace raydepth
