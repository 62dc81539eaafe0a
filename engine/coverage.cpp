#include "engine/coverage.hpp"

#include "engine/measure.hpp"

#include <glm/common.hpp>

namespace raydepth {
namespace {

/// Roughly, the mm of water that a ray meets from one s to another, air aside.
double matter_mm(const Engine& engine, const Ray& ray, double from, double to) {
    constexpr double step_mm = 1.5;
    const double length_mm = (to - from) * ray.length_mm;
    const int steps = to > from && length_mm > 0.1 ? static_cast<int>(std::ceil(length_mm / step_mm)) : 0;
    double sum_mm = 0;
    for (int step = 0; step < steps; ++step) {
        const glm::ivec3 voxel =
            widened(ray.anchor) + std::lerp(from, to, (step + 0.5) / steps) * widened(ray.direction) + 0.5;
        const double density = engine.density_at(glm::clamp(voxel, glm::ivec3(0), engine.volume().grid.size - 1));
        if (density > lightest_counted_density) sum_mm += density * length_mm / steps;
    }
    return sum_mm;
}

} // namespace

Coverage::Coverage(const Study& study, const Shot& shot) : study_(&study) {
    const auto add = [&](const Engine& engine, const Shot& seen) {
        Cover& cover = covers_.emplace_back(&engine, point_rays(seen, engine.volume().grid), engine.rays_of(seen));
        for (const CutFace& face : engine.scan_edge().faces()) {
            const bool is_entered = face.is_turned_to(cover.beam);
            if (is_entered || study.compares()) cover.faces.push_back(&face);
            has_cut_entry_ = has_cut_entry_ || is_entered;
        }
    };
    if (!study.request().ignores_scan_edge) {
        add(study.engine(), shot);
        if (study.compares()) add(study.other_engine(), seen_by_other(study, shot));
    }
    Grid moved = study.grid();
    moved.origin_mm -= study.shift_mm();
    // A shifted copy takes all that it holds along.
    fields_differ_ =
        covers_.size() == 2 && !study.request().other.empty() && moved != study.other_engine().volume().grid;
    const PointGrid voxels = point_grid(moved, study.other_engine().volume().grid);
    to_other_ = {widened(voxels.steps[0]), widened(voxels.steps[1]), widened(voxels.steps[2])};
    other_origin_ = widened(voxels.origin);
}

bool Coverage::is_whole() const {
    return !has_cut_entry_ && covers_.size() < 2;
}

Float3 Coverage::in_other(const Float3& point) const {
    return narrowed(other_origin_ + to_other_ * glm::vec3(point[0], point[1], point[2]));
}

const std::string* Coverage::fault_at(const Float3& point) const {
    static const std::string outside = "it lies outside the other scan";
    std::array<Ray, 2> rays{};
    for (std::size_t scan = 0; scan < covers_.size(); ++scan) {
        const Cover& cover = covers_[scan];
        const Float3 own = scan == 1 ? in_other(point) : point;
        for (int axis = 0; scan == 1 && axis < 3; ++axis) {
            if (own[axis] < -0.501F || own[axis] > cover.beam.volume_size[axis] - 0.499F) return &outside;
        }
        if (!has_cut_entry_ && !fields_differ_) continue;
        const Ray& ray = rays.at(scan) = cover.beam.ray_to(own);
        for (const CutFace* face : cover.faces) {
            if (ray.length_mm > 0 && face->is_entered_by(ray, PointRays::end)) return &face->fault;
        }
    }
    return unshared_fault(rays, PointRays::end);
}

const std::string* Coverage::fault_through(glm::vec2 pixel) const {
    std::array<Ray, 2> rays{};
    for (std::size_t scan = 0; scan < covers_.size(); ++scan) {
        const RayField& field = covers_[scan].rays;
        const Ray& ray = rays.at(scan) = field.ray_at(pixel.x, pixel.y);
        for (const CutFace* face : covers_[scan].faces) {
            if (face->is_entered_by(ray, field.end) || (study_->compares() && face->is_passed_by(ray, field.end)))
                return &face->fault;
        }
    }
    return fields_differ_ ? unshared_fault(rays, covers_[0].rays.end) : nullptr;
}

const std::string* Coverage::unshared_fault(const std::array<Ray, 2>& rays, float end) const {
    static const std::string unshared = "part of the way to it lies outside one of the scans";
    constexpr double harmless_mm = 1;
    if (!fields_differ_) return nullptr;
    const auto span_in = [&](std::size_t scan) {
        const Ray& ray = rays.at(scan);
        return covers_[scan].engine->volume().grid.box().span_of(widened(ray.anchor), widened(ray.direction), 0.5, -1,
                                                                 end);
    };
    const std::array spans{span_in(0), span_in(1)};
    double unshared_mm = 0;
    for (const std::size_t scan : {0, 1}) {
        const auto [first, last] = spans.at(scan);
        auto [enter, leave] = spans.at(1 - scan);
        if (enter >= leave) enter = leave = last;
        unshared_mm += matter_mm(*covers_[scan].engine, rays.at(scan), first, std::min(enter, last)) +
                       matter_mm(*covers_[scan].engine, rays.at(scan), std::max(leave, first), last);
    }
    return unshared_mm > harmless_mm ? &unshared : nullptr;
}

} // namespace raydepth
