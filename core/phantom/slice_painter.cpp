#include "core/phantom/slice_painter.hpp"

#include "core/host_device.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth::phantom {
namespace {

/// The distance to a shape's surface, to first order, from its implicit radius (1 on the surface) and that
/// radius's gradient times itself.
float distance_from(float radius, float scaled_gradient) {
    return (radius - 1) * (radius + 1e-4F) / (scaled_gradient + 1e-6F);
}

/// Coordinates in a frame that is turned about the z axis and scaled by radii.
struct LocalFrame {
    glm::vec2 centre, along, across, reach;

    LocalFrame(glm::vec2 middle, glm::vec2 radii, float turn_deg) : centre(middle) {
        const float c = std::cos(glm::radians(turn_deg)), s = std::sin(glm::radians(turn_deg));
        along = glm::vec2(c, s) / radii.x;
        across = glm::vec2(-s, c) / radii.y;
        reach = {std::abs(c) * radii.x + std::abs(s) * radii.y, std::abs(s) * radii.x + std::abs(c) * radii.y};
    }
    float a(float x, float y) const { return (x - centre.x) * along.x + (y - centre.y) * along.y; }
    float b(float x, float y) const { return (x - centre.x) * across.x + (y - centre.y) * across.y; }
};

} // namespace

SlicePainter::SlicePainter(const Grid& grid)
    : grid_(grid), edge_mm_(1.6F * static_cast<float>(std::max(grid.steps_mm[0].x, grid.steps_mm[1].y))),
      hu_(grid.slice_voxels()) {}

void SlicePainter::begin_slice(int z) {
    z_mm_ = static_cast<float>(grid_.patient_from_index({0, 0, z}).z);
    std::ranges::fill(hu_, air_hu);
}

template <class Distance>
void SlicePainter::fill(glm::vec2 low, glm::vec2 high, Tissue tissue, Distance distance_mm) {
    const glm::vec2 origin(grid_.origin_mm), step(grid_.steps_mm[0].x, grid_.steps_mm[1].y), size(grid_.size);
    const glm::ivec2 begin(glm::clamp((low - edge_mm_ - origin) / step, glm::vec2(0), size));
    const glm::ivec2 end(glm::clamp((high + edge_mm_ - origin) / step + 1.0F, glm::vec2(0), size));
    const float per_edge = 1 / edge_mm_;
    constexpr float per_fading_hu = 1.0F / 100;
    for (int y = begin.y; y < end.y; ++y) {
        float* line = &hu_[static_cast<std::size_t>(y) * grid_.size.x];
        const float y_mm = origin.y + static_cast<float>(y) * step.y;
#pragma omp simd
        for (int x = begin.x; x < end.x; ++x) {
            const float distance = distance_mm(origin.x + static_cast<float>(x) * step.x, y_mm);
            const float under = line[x];
            const float allowed =
                clamped(1 + lesser(under - tissue.over_from, tissue.over_to - under) * per_fading_hu, 0, 1);
            const float inside = clamped(0.5F - distance * per_edge, 0, 1);
            const float core = clamped(0.5F - (distance + tissue.shell_mm) * per_edge, 0, 1);
            line[x] = under + allowed * (inside * (tissue.shell_hu - under) + core * (tissue.hu - tissue.shell_hu));
        }
    }
}

void SlicePainter::paint(const Oval& oval, const Tissue& tissue) {
    if (oval.radii.x <= 0 || oval.radii.y <= 0) return;
    const LocalFrame frame(oval.centre, oval.radii, oval.turn_deg);
    const float per_x = 1 / (oval.radii.x * oval.radii.x), per_y = 1 / (oval.radii.y * oval.radii.y);
    const float mixing = 2 - 2 * oval.squareness;
    fill(frame.centre - frame.reach, frame.centre + frame.reach, tissue, [=](float x, float y) {
        const float a = frame.a(x, y) * frame.a(x, y), b = frame.b(x, y) * frame.b(x, y);
        const float radius = std::sqrt(std::sqrt(a * a + mixing * a * b + b * b));
        return distance_from(radius, std::sqrt(a * per_x + b * per_y));
    });
}

void SlicePainter::paint(const Ellipsoid& ellipsoid, const Tissue& tissue) {
    if (std::abs(z_mm_ - ellipsoid.centre.z) > ellipsoid.radii.z + edge_mm_) return;
    const LocalFrame frame(ellipsoid.centre, ellipsoid.radii, ellipsoid.turn_deg);
    const glm::vec3 per = 1.0F / (ellipsoid.radii * ellipsoid.radii);
    const float c = (z_mm_ - ellipsoid.centre.z) * (z_mm_ - ellipsoid.centre.z) * per.z;
    fill(frame.centre - frame.reach, frame.centre + frame.reach, tissue, [=](float x, float y) {
        const float a = frame.a(x, y) * frame.a(x, y), b = frame.b(x, y) * frame.b(x, y);
        return distance_from(std::sqrt(a + b + c), std::sqrt(a * per.x + b * per.y + c * per.z));
    });
}

void SlicePainter::paint(const Rod& rod, const Tissue& tissue) {
    const float widest = std::max(rod.from_radius, rod.to_radius);
    const float z_reach = (widest + edge_mm_) * rod.z_stretch;
    if (z_mm_ < std::min(rod.from.z, rod.to.z) - z_reach || z_mm_ > std::max(rod.from.z, rod.to.z) + z_reach) return;
    const glm::vec3 axis = (rod.to - rod.from) / glm::vec3(1, 1, rod.z_stretch);
    const glm::vec3 projector = axis / std::max(glm::dot(axis, axis), 1e-6F);
    const float dz = (z_mm_ - rod.from.z) / rod.z_stretch;
    const glm::vec2 from(rod.from), to(rod.to);
    fill(glm::min(from, to) - widest, glm::max(from, to) + widest, tissue, [=](float x, float y) {
        const float dx = x - from.x, dy = y - from.y;
        const float t = clamped(dx * projector.x + dy * projector.y + dz * projector.z, 0, 1);
        const float ex = dx - t * axis.x, ey = dy - t * axis.y, ez = dz - t * axis.z;
        return std::sqrt(ex * ex + ey * ey + ez * ez) - (rod.from_radius + t * (rod.to_radius - rod.from_radius));
    });
}

} // namespace raydepth::phantom
