#pragma once

// Vectors that kernels can use.

#include "core/lanes.hpp"

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <array>

namespace raydepth {

template <class T>
using Triple = std::array<T, 3>;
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

template <class Real>
RAYDEPTH_SHARED Real dot(const Triple<Real>& a, const Triple<Real>& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The sum of three vectors, each times a weight.
template <class Real>
RAYDEPTH_SHARED Triple<Real> combined(const Triple<Float3>& vectors, const Triple<Real>& weights) {
    Triple<Real> sum;
    RAYDEPTH_UNROLLED
    for (int axis = 0; axis < 3; ++axis)
        sum[axis] = vectors[0][axis] * weights[0] + vectors[1][axis] * weights[1] + vectors[2][axis] * weights[2];
    return sum;
}

template <class Real>
RAYDEPTH_SHARED Triple<Real> unit(const Triple<Real>& vector) {
    const Real scale = inverse_root(dot(vector, vector));
    return {scale * vector[0], scale * vector[1], scale * vector[2]};
}

} // namespace raydepth
