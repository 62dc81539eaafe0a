#pragma once

// What the accuracy contract of docs/accuracy.md counts, which is also what statistics take to be the patient.

namespace raydepth {

inline constexpr float shallowest_counted_mm = 10;
inline constexpr float lightest_counted_density = 0.15F;

} // namespace raydepth
