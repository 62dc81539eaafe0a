#pragma once

// The triangles of marching cubes (Lorensen and Cline 1987), derived from one rule for a cube's faces.
//
// Bit a of a corner's number says that it is far along axis a. An edge's number is 8 times its axis, plus that of the
// corner that it starts from.

#include <array>
#include <cstdint>

namespace raydepth {

struct alignas(16) CubeCase {
    std::uint8_t count;
    std::array<std::array<std::uint8_t, 3>, 5> triangles; ///< Edges, anticlockwise as seen from outside.
};

/// Bit c of a case's number says that corner c is inside.
using CubeCases = std::array<CubeCase, 256>;

/// Neighbouring cubes agree on the face between them, and no triangle lies in one, so a surface has no gaps or seams.
const CubeCases& cube_cases();

} // namespace raydepth
