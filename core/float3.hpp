#pragma once

// Vectors that kernels can use.

#include "core/host_device.hpp"

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <array>

namespace raydepth {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;

inline Float3 narrowed(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}
inline glm::dvec3 widened(const Float3& vector) {
    return {vector[0], vector[1], vector[2]};
}

inline std::array<Float3, 3> columns_of(const glm::dmat3& matrix) {
    return {narrowed(matrix[0]), narrowed(matrix[1]), narrowed(matrix[2])};
}

RAYDEPTH_SHARED float dot(const Float3& a, const Float3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The sum of three vectors, each times a weight.
RAYDEPTH_SHARED Float3 combined(const std::array<Float3, 3>& vectors, const Float3& weights) {
    const auto part = [&](int axis) { return dot({vectors[0][axis], vectors[1][axis], vectors[2][axis]}, weights); };
    return {part(0), part(1), part(2)};
}

RAYDEPTH_SHARED Float3 unit(const Float3& vector) {
    const float scale = inverse_root(dot(vector, vector));
    return {scale * vector[0], scale * vector[1], scale * vector[2]};
}

} // namespace raydepth
