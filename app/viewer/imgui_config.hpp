#pragma once

// Dear ImGui includes this. It lets glm's vectors stand wherever ImGui's are wanted, and changes no layout.

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#define IM_VEC2_CLASS_EXTRA                                                                                            \
    constexpr ImVec2(const glm::vec2& other) : x(other.x), y(other.y) {}                                               \
    operator glm::vec2() const {                                                                                       \
        return {x, y};                                                                                                 \
    }

#define IM_VEC4_CLASS_EXTRA                                                                                            \
    constexpr ImVec4(const glm::vec4& other) : x(other.x), y(other.y), z(other.z), w(other.w) {}
