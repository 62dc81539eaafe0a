#include "core/cube_cases.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <stdexcept>
#include <vector>

namespace raydepth {
namespace {

using Edge = std::uint8_t;

Edge edge_between(unsigned first, unsigned second) {
    return 8 * std::countr_zero(first ^ second) + (first & second);
}

bool share_a_face(Edge first, Edge second) {
    const unsigned along_either = 1U << first / 8 | 1U << second / 8;
    return (~(first ^ second) & ~along_either & 7U) != 0;
}

/// For each edge that the surface cuts, the next one along its border.
///
/// Going anticlockwise round a face, as seen from outside the cube, a line leads from where a run of inside corners
/// begins to where it ends. Two that only meet across the face's diagonal are so kept apart.
std::map<Edge, Edge> border_of(unsigned inside) {
    std::map<Edge, Edge> next;
    for (unsigned face = 0; face < 6; ++face) {
        const unsigned axis = face / 2, u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3, far = face % 2 << axis;
        std::array corners{far, far + u, far + u + v, far + v};
        if (far == 0) std::ranges::reverse(corners);
        const auto corner = [&](unsigned at) { return corners.at(at % 4); };
        const auto is_inside = [&](unsigned at) { return (inside >> corner(at) & 1U) != 0; };
        for (unsigned before = 0; before < 4; ++before) {
            if (is_inside(before) || !is_inside(before + 1)) continue;
            unsigned last = before + 1;
            while (is_inside(last + 1)) ++last;
            next[edge_between(corner(before), corner(before + 1))] = edge_between(corner(last), corner(last + 1));
        }
    }
    return next;
}

/// A spoke that lay in a face could be the neighbouring cube's too.
void add_fan(std::vector<Edge> loop, CubeCase& triangles) {
    const auto lies_in_face = [&](Edge rim) { return share_a_face(loop.front(), rim); };
    for (std::size_t turns = 0; std::any_of(loop.begin() + 2, loop.end() - 1, lies_in_face); ++turns) {
        if (turns == loop.size()) throw std::logic_error("a loop of marching cubes has no fan");
        std::ranges::rotate(loop, loop.begin() + 1);
    }
    for (std::size_t at = 2; at < loop.size(); ++at)
        triangles.triangles.at(triangles.count++) = {loop.front(), loop[at - 1], loop[at]};
}

CubeCases derive_cases() {
    CubeCases cases{};
    for (unsigned inside = 0; inside < cases.size(); ++inside) {
        for (std::map<Edge, Edge> next = border_of(inside); !next.empty();) {
            std::vector<Edge> loop;
            for (auto link = next.extract(next.begin()); link; link = next.extract(link.mapped()))
                loop.push_back(link.key());
            add_fan(std::move(loop), cases.at(inside));
        }
    }
    return cases;
}

} // namespace

const CubeCases& cube_cases() {
    static const CubeCases cases = derive_cases();
    return cases;
}

} // namespace raydepth
