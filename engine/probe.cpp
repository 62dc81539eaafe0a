#include "engine/probe.hpp"

#include "core/display.hpp"
#include "engine/coverage.hpp"
#include "io/text.hpp"

#include <glm/geometric.hpp>
#include <glm/gtx/component_wise.hpp>

#include <algorithm>

namespace raydepth {
namespace {

constexpr double surface_density = 0.5;

double other_depth_mm(const Study& study, Interpolation interpolation, Segment segment) {
    segment.start -= study.shift_mm();
    return study.other_engine().probe_mm(segment, interpolation);
}

Reading reading_of(const Study& study, const Shot& shot, const Segment& segment, const std::string* fault) {
    const double own_mm = study.engine().probe_mm(segment, shot.interpolation);
    return {study.compares() ? other_depth_mm(study, shot.interpolation, segment) - own_mm : own_mm,
            fault != nullptr ? *fault : ""};
}

/// Walks along a ray, whose direction is 1 mm long.
class Walker {
public:
    Walker(const Study& study, Interpolation interpolation, const Segment& ray)
        : study_(&study), interpolation_(interpolation), ray_(ray) {}

    RayPoint source() const { return {.place_mm = ray_.start, .other_depth_mm = study_->compares() ? 0 : NAN}; }

    RayPoint step(const RayPoint& from, double distance_mm) const {
        const Segment stretch{from.place_mm, ray_.direction, distance_mm - from.distance_mm};
        RayPoint point{.distance_mm = distance_mm, .place_mm = ray_.at(distance_mm)};
        point.depth_mm = from.depth_mm + study_->engine().probe_mm(stretch, interpolation_);
        if (study_->compares())
            point.other_depth_mm = from.other_depth_mm + other_depth_mm(*study_, interpolation_, stretch);
        if (const std::optional<VoxelValues> voxel = study_->engine().voxel_at(point.place_mm)) {
            point.hu = voxel->hu;
            point.density = voxel->density;
        }
        return point;
    }

    /// By the density that is integrated, which with `linear` is not the voxel's own.
    bool is_tissue(double distance_mm) const {
        constexpr double hair_mm = 1e-4;
        return study_->engine().probe_mm({ray_.at(distance_mm), ray_.direction, hair_mm}, interpolation_) >=
               surface_density * hair_mm;
    }

    /// Between a place in tissue and one that is not.
    RayPoint surface(double inside_mm, double outside_mm) const {
        for (int halving = 0; halving < 12; ++halving) {
            const double middle_mm = (inside_mm + outside_mm) / 2;
            (is_tissue(middle_mm) ? inside_mm : outside_mm) = middle_mm;
        }
        return step(source(), inside_mm);
    }

private:
    const Study* study_;
    Interpolation interpolation_;
    Segment ray_;
};

} // namespace

std::string RayProfile::as_csv(const std::string& made_with) const {
    const bool compares = !std::isnan(at_isocenter.other_depth_mm);
    std::string csv = fmt::format("distance_mm,x_mm,y_mm,z_mm,hu,density,depth_mm{},warning,made_with\n",
                                  compares ? ",other_depth_mm" : "");
    for (std::string once = io::csv_cell(made_with);
         const auto& [distance_mm, place_mm, hu, density, depth_mm, other_depth_mm] : points) {
        csv += fmt::format("{:.3f},{:.3f},{:.3f},{:.3f},{},{:.4f},{:.3f}{},{},{}\n", distance_mm, place_mm.x,
                           place_mm.y, place_mm.z, std::isnan(hu) ? "" : fmt::format("{:g}", hu), density, depth_mm,
                           compares ? fmt::format(",{:.3f}", other_depth_mm) : "", fault, std::exchange(once, ""));
    }
    return csv;
}

RayProfile probe_ray(const Study& study, const Shot& shot, glm::dvec2 offset_mm) {
    constexpr double most_steps = 2000;
    const Grid& grid = study.grid();
    const Segment through = segment_through(shot, offset_mm);
    const double to_isocenter_mm = glm::length(through.direction);
    const Segment ray{through.start, through.direction / to_isocenter_mm, through.end * to_isocenter_mm};
    const Walker walker(study, shot.interpolation, ray);
    RayProfile profile{.at_isocenter = walker.step(walker.source(), std::min(to_isocenter_mm, ray.end))};

    if (const std::string* fault = Coverage(study, shot).fault_through(shot.pixel_at(offset_mm)))
        profile.fault = *fault;

    const glm::dvec3 start = grid.index_from_patient(ray.start);
    const auto [first_mm, last_mm] =
        grid.box().span_of(start, grid.index_from_patient(ray.at(1)) - start, 1, 0, ray.end);
    if (first_mm >= last_mm) return profile;
    // At round distances about half a voxel apart, and at both ends.
    const double step_mm =
        round_step_below(std::max(0.7 * glm::compMin(grid.spacing_mm()), (last_mm - first_mm) / most_steps));
    profile.points.push_back(walker.step(walker.source(), first_mm));
    for (auto step = std::llround(first_mm / step_mm + 0.51); profile.points.back().distance_mm < last_mm; ++step)
        profile.points.push_back(
            walker.step(profile.points.back(), std::min(static_cast<double>(step) * step_mm, last_mm)));

    const auto is_tissue = [&](const RayPoint& point) { return walker.is_tissue(point.distance_mm); };
    const auto first = std::ranges::find_if(profile.points, is_tissue);
    if (first == profile.points.end()) return profile;
    const auto last = std::ranges::find_if(profile.points.rbegin(), profile.points.rend(), is_tissue);
    profile.entry = walker.surface(first->distance_mm, std::max(first->distance_mm - step_mm, first_mm));
    profile.exit = walker.surface(last->distance_mm, std::min(last->distance_mm + step_mm, last_mm));
    return profile;
}

Reading read_pixel(const Study& study, const Shot& shot, glm::ivec2 pixel) {
    if (const Structure* target = study.surface_target()) {
        const std::optional<Float3> point = target->mask->crossing(
            study.engine().rays_of(shot).ray_through(pixel.x, pixel.y), study.request().depth_to == DepthTo::distal);
        return point ? read_point(study, shot, study.grid().patient_from_index(widened(*point))) : Reading{};
    }
    return reading_of(study, shot, segment_through(shot, shot.offset_mm(pixel)),
                      Coverage(study, shot).fault_through(pixel));
}

Reading read_point(const Study& study, const Shot& shot, const glm::dvec3& point_mm) {
    return reading_of(study, shot, segment_to(shot, point_mm),
                      Coverage(study, shot).fault_at(narrowed(study.grid().index_from_patient(point_mm))));
}

} // namespace raydepth
