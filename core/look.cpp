#include "core/look.hpp"

#include "core/error.hpp"

namespace raydepth {

Quantity Look::quantity() const {
    if (mode == Mode::surface) return by_depth ? Quantity::lighted_depth : Quantity::light;
    return std::array{Quantity::depth, Quantity::attenuation, Quantity::hu, Quantity::colour}.at(
        static_cast<std::size_t>(mode));
}

std::string Look::summary() const {
    switch (mode) {
    case Mode::depth: break;
    case Mode::drr: return fmt::format("radiograph at {:g} keV", energy_kev);
    case Mode::mip: return "maximum intensity";
    case Mode::volume: return edited.empty() ? fmt::format("volume, {}", name_of(preset)) : "volume";
    case Mode::surface: return fmt::format("surface at {:g} HU", level_hu);
    }
    return {};
}

void Look::validate() const {
    require_within("--energy, in keV,", energy_kev, min_energy_kev, max_energy_kev);
    require_within("--level", level_hu, -farthest_hu, farthest_hu);
    if (!edited.empty()) validate_transfer(edited);
}

std::string Look::as_options() const {
    switch (mode) {
    case Mode::depth: break;
    case Mode::drr: return fmt::format(" --mode drr --energy {:.10g}", energy_kev);
    case Mode::mip: return " --mode mip";
    case Mode::volume:
        return edited.empty() ? fmt::format(" --mode volume --preset {}", name_of(preset))
                              : fmt::format(" --mode volume --transfer {}", transfer_text(edited));
    case Mode::surface:
        return fmt::format(" --mode surface --level {:.10g}{}", level_hu, by_depth ? " --by-depth" : "");
    }
    return {};
}

const char* meaning_of(Quantity quantity) {
    return std::array{"depth",
                      "depth in the other CT minus depth in this one",
                      "attenuation line integral",
                      "maximum along the ray",
                      "shaded volume",
                      "shaded surface",
                      "depth of the surface"}
        .at(static_cast<std::size_t>(quantity));
}

const char* units_of(Quantity quantity) {
    if (quantity == Quantity::attenuation) return "ln(I0/I)";
    if (quantity == Quantity::hu) return "HU";
    return is_measure(quantity) ? "mm of water" : "none";
}

} // namespace raydepth
