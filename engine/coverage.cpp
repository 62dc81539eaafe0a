#include "engine/coverage.hpp"

#include "engine/measure.hpp"

#include <glm/common.hpp>

namespace raydepth {

Coverage::Coverage(const Study& study, const Shot& shot) : study_(&study) {
    const auto add = [&](const Engine& engine, const Shot& seen) {
        Cover& cover = covers_.emplace_back(point_rays(seen, engine.volume().grid), engine.rays_of(seen));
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
    for (const Cover& cover : covers_) {
        const bool is_other = &cover != covers_.data();
        const Float3 own = is_other ? in_other(point) : point;
        for (int axis = 0; is_other && axis < 3; ++axis) {
            if (own[axis] < -0.501F || own[axis] > cover.beam.volume_size[axis] - 0.499F) return &outside;
        }
        if (!has_cut_entry_) continue;
        const Ray ray = cover.beam.ray_to(own);
        for (const CutFace* face : cover.faces) {
            if (ray.length_mm > 0 && face->is_entered_by(ray, PointRays::end)) return &face->fault;
        }
    }
    return nullptr;
}

const std::string* Coverage::fault_through(glm::vec2 pixel) const {
    for (const Cover& cover : covers_) {
        const Ray ray = cover.rays.ray_at(pixel.x, pixel.y);
        for (const CutFace* face : cover.faces) {
            if (face->is_entered_by(ray, cover.rays.end) ||
                (study_->compares() && face->is_passed_by(ray, cover.rays.end)))
                return &face->fault;
        }
    }
    return nullptr;
}

} // namespace raydepth
