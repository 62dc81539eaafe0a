#pragma once

#include <glm/vec4.hpp>

namespace raydepth::app::theme {

inline constexpr glm::vec4 accent{0.98F, 0.62F, 0.16F, 1};
inline constexpr glm::vec4 chosen{0.30F, 0.21F, 0.10F, 1};
inline constexpr glm::vec4 dim{0.60F, 0.62F, 0.68F, 1};
inline constexpr glm::vec4 good{0.42F, 0.82F, 0.52F, 1};
inline constexpr glm::vec4 caution{0.96F, 0.80F, 0.36F, 1};
inline constexpr glm::vec4 bad{1.00F, 0.46F, 0.42F, 1};
inline constexpr glm::vec4 cool{0.40F, 0.68F, 0.98F, 1};

/// Sets colours, and sizes for a monitor that magnifies by `scale`.
void apply(float scale);

} // namespace raydepth::app::theme
