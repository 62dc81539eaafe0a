#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace raydepth {

/// What users call each value of an enum, in the enum's order. Specialised beside each enum that they can choose from.
template <class Enum>
inline constexpr std::array<const char*, 0> names_of{};

template <class Enum>
constexpr const char* name_of(Enum value) {
    return names_of<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    for (std::size_t index = 0; index < names_of<Enum>.size(); ++index) {
        if (name == names_of<Enum>[index]) return static_cast<Enum>(index);
    }
    return std::nullopt;
}

} // namespace raydepth
