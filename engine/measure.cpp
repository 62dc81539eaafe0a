#include "engine/measure.hpp"

#include "core/stopwatch.hpp"
#include "engine/coverage.hpp"

#include <glm/common.hpp>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <functional>

namespace raydepth {
namespace {

/// Turns this scan's depths into the differences from them.
void subtract_from(std::span<const float> others_mm, std::span<float> depth_mm) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, depth_mm.size(), 1 << 16), [&](const auto& range) {
        for (std::size_t at = range.begin(); at < range.end(); ++at) depth_mm[at] = others_mm[at] - depth_mm[at];
    });
}

std::vector<float> measure_points(const Study& study, const Shot& shot, const Coverage& coverage,
                                  std::span<const Float3> points) {
    std::vector<float> depth_mm = study.engine().depth_to(shot, points);
    if (!study.compares()) return depth_mm;
    std::vector<Float3> moved(points.size());
    std::ranges::transform(points, moved.begin(), [&](const Float3& point) { return coverage.in_other(point); });
    subtract_from(study.other_engine().depth_to(seen_by_other(study, shot), moved), depth_mm);
    return depth_mm;
}

void measure_to_surface(const Study& study, const Mask& mask, const Shot& shot, std::span<float> depth_mm,
                        const std::stop_token& stop) {
    const RayField rays = study.engine().rays_of(shot);
    const Coverage coverage(study, shot);
    const bool is_distal = study.request().depth_to == DepthTo::distal;
    std::vector<std::vector<Float3>> rows(shot.size.y);
    tbb::parallel_for(0, shot.size.y, [&](int row) {
        for (int column = 0; column < shot.size.x && !stop.stop_requested(); ++column) {
            const std::optional<Float3> point = mask.crossing(rays.ray_through(column, row), is_distal);
            const bool counts = point && coverage.fault_at(*point) == nullptr;
            depth_mm[static_cast<std::size_t>(row) * shot.size.x + column] = counts ? 0 : NAN;
            if (counts) rows[row].push_back(*point);
        }
    });
    if (stop.stop_requested()) return;
    std::vector<Float3> points;
    for (const std::vector<Float3>& row : rows) points.insert(points.end(), row.begin(), row.end());
    const std::vector<float> found_mm = measure_points(study, shot, coverage, points);
    for (auto next = found_mm.begin(); float& pixel : depth_mm) {
        if (!std::isnan(pixel)) pixel = *next++;
    }
}

void measure_difference(const Study& study, const Shot& shot, const Launch& launch, std::span<float> depth_mm,
                        const std::stop_token& stop) {
    Buffer<float> others_mm(depth_mm.size());
    study.engine().render(shot, launch, depth_mm, stop);
    study.other_engine().render(seen_by_other(study, shot), launch, others_mm.span(), stop);

    // Coverage is asked about the corners of squares of 2 mm, and about each pixel only where those disagree.
    const Coverage coverage(study, shot);
    const int side = static_cast<int>(std::clamp(2 / shot.pixel_mm, 1.0, 32.0));
    const Grid corners{.size = {grid_covering(shot.size, Block(side)) + 1, 1}};
    std::vector<std::uint8_t> faults(corners.voxel_count());
    tbb::parallel_for(0, corners.size.y, [&](int y) {
        for (int x = 0; x < corners.size.x && !stop.stop_requested(); ++x)
            faults[corners.offset_of({x, y, 0})] = coverage.fault_through({x * side, y * side}) != nullptr ? 1 : 0;
    });
    const auto is_faulty = [&](int column, int row) {
        const std::uint8_t* at = &faults[corners.offset_of({column / side, row / side, 0})];
        const int count = at[0] + at[1] + at[corners.size.x] + at[corners.size.x + 1];
        return count == 4 || (count > 0 && coverage.fault_through({column, row}) != nullptr);
    };
    tbb::parallel_for(0, shot.size.y, [&](int row) {
        for (int column = 0; column < shot.size.x && !stop.stop_requested(); ++column) {
            const std::size_t at = static_cast<std::size_t>(row) * shot.size.x + column;
            const bool misses_both = std::max(depth_mm[at], others_mm[at]) < 0.1F;
            depth_mm[at] = !misses_both && is_faulty(column, row) ? NAN : others_mm[at] - depth_mm[at];
        }
    });
}

/// A ray to a voxel inside passes between those to voxels on the surface.
std::string why_masked(const Coverage& coverage, std::span<const Float3> surface) {
    if (coverage.is_whole()) return {};
    for (const Float3& point : surface) {
        if (const std::string* fault = coverage.fault_at(point)) return *fault;
    }
    return {};
}

std::vector<DepthStats> summarise(const Study& study, std::span<const Shot> shots, std::span<const Float3> points) {
    if (const auto& target = study.target(); target && !study.compares())
        return study.engine().summarise(shots, *target->mask);
    std::vector<DepthStats> stats(shots.size());
    const auto measure_some = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t at = range.begin(); at < range.end(); ++at) {
            const Shot& shot = shots[at];
            const Float3 isocenter = narrowed(study.grid().index_from_patient(shot.isocenter_mm));
            stats[at] = stats_of(
                measure_points(study, shot, Coverage(study, shot), points.empty() ? std::span(&isocenter, 1) : points));
        }
    };
    // Side by side they keep a GPU busy, but each holds a copy of the points.
    constexpr std::size_t few_points = 1 << 20;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, shots.size(), points.size() < few_points ? 1 : shots.size()),
                      measure_some);
    return stats;
}

std::vector<double> steps_from(double first, double step, int count) {
    std::vector<double> angles(count);
    for (int at = 0; at < count; ++at) angles[at] = first + at * step;
    return angles;
}

} // namespace

Shot seen_by_other(const Study& study, Shot shot) {
    shot.isocenter_mm -= study.shift_mm();
    return shot;
}

double measure_maps(const Study& study, std::span<const Shot> shots, const Launch& launch, std::span<float> depth_mm,
                    const std::stop_token& stop) {
    if (shots.empty() || study.is_plain(shots.front().look))
        return study.engine().render(shots, launch, depth_mm, stop);
    const Stopwatch watch;
    for (const Shot& shot : shots) {
        shot.validate();
        if (const Structure* target = study.surface_target()) {
            measure_to_surface(study, *target->mask, shot, depth_mm.first(shot.pixel_count()), stop);
        } else {
            measure_difference(study, shot, launch, depth_mm.first(shot.pixel_count()), stop);
        }
        depth_mm = depth_mm.subspan(shot.pixel_count());
    }
    return watch.elapsed_ms();
}

double measure_grid(const Study& study, const Shot& shot, const Grid& points, VoxelBlock block,
                    std::span<float> depth_mm, Progress& progress, const std::stop_token& stop) {
    double ms = study.engine().depth_to(shot, points, block, depth_mm, progress, stop);
    if (!study.compares()) return ms;
    Grid moved = points;
    moved.origin_mm -= study.shift_mm();
    Buffer<float> others_mm(depth_mm.size());
    ms += study.other_engine().depth_to(seen_by_other(study, shot), moved, block, others_mm.span(), progress, stop);
    subtract_from(others_mm.span(), depth_mm);
    mask_grid(study, shot, points, depth_mm);
    return ms;
}

void mask_grid(const Study& study, const Shot& shot, const Grid& points, std::span<float> depth_mm) {
    const Coverage coverage(study, shot);
    if (coverage.is_whole()) return;
    const PointGrid places = point_grid(points, study.grid());
    tbb::parallel_for(0, points.size.y * points.size.z, [&](int row) {
        const int y = row % points.size.y, z = row / points.size.y;
        for (int x = 0; x < points.size.x; ++x) {
            if (coverage.fault_at(places.at(x, y, z)) != nullptr) depth_mm[points.offset_of({x, y, z})] = NAN;
        }
    });
}

std::vector<TargetDepth> measure_target(const Study& study, std::span<const Shot> shots, Progress& progress) {
    const std::optional<Structure>& target = study.target();
    std::vector<TargetDepth> depths(shots.size());
    tbb::parallel_for(std::size_t{0}, shots.size(), [&](std::size_t at) {
        const Float3 isocenter = narrowed(study.grid().index_from_patient(shots[at].isocenter_mm));
        depths[at].why_masked =
            why_masked(Coverage(study, shots[at]), target ? target->mask->surface() : std::span(&isocenter, 1));
    });
    std::vector<Shot> clear;
    for (std::size_t at = 0; at < shots.size(); ++at) {
        if (depths[at].why_masked.empty()) clear.push_back(shots[at]);
    }
    std::vector<Float3> voxels;
    if (target && study.compares())
        target->mask->for_each_voxel([&](glm::ivec3 voxel) { voxels.push_back(narrowed(voxel)); });

    const std::size_t batch = study.engine().backend().preferred_batch();
    progress.begin("Measuring directions", grid_covering(clear.size(), batch));
    auto next = depths.begin();
    for (std::size_t first = 0; first < clear.size(); first += batch) {
        for (const DepthStats& stats :
             summarise(study, std::span(clear).subspan(first, std::min(batch, clear.size() - first)), voxels)) {
            while (!next->why_masked.empty()) ++next;
            (next++)->stats = stats;
        }
        progress.advance();
    }
    return depths;
}

AngleMap measure_angles(const Study& study, const Shot& beam, std::vector<double> gantry_deg,
                        std::vector<double> couch_deg, Progress& progress) {
    AngleMap map{.gantry_deg = std::move(gantry_deg),
                 .couch_deg = std::move(couch_deg),
                 .target = "the isocenter",
                 .is_difference = study.compares()};
    if (const auto& target = study.target()) map.target = target->public_name();
    std::vector<Shot> shots(map.gantry_deg.size() * map.couch_deg.size(), beam);
    for (std::size_t cell = 0; cell < shots.size(); ++cell) shots[cell].angles = map.angles_of(cell);
    map.depths = measure_target(study, shots, progress);
    return map;
}

std::vector<double> usual_gantry_deg() {
    return steps_from(0, 5, 72);
}

std::vector<double> usual_couch_deg() {
    return steps_from(-90, 10, 19);
}

DepthStats stats_of(std::span<const float> depth_mm) {
    const auto add_some = [&](const tbb::blocked_range<std::size_t>& range, DepthStats stats) {
        for (const float mm : depth_mm.subspan(range.begin(), range.size())) {
            if (!std::isnan(mm)) stats.add(mm);
        }
        return stats;
    };
    return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, depth_mm.size(), 1 << 16),
                                              DepthStats{}, add_some, std::plus{});
}

std::vector<Outline> outlines_of(const Study& study, std::span<const Structure> structures, const Shot& shot) {
    std::vector<Outline> outlines{scan_edge_outline(study, shot)};
    outlines.resize(1 + structures.size());
    tbb::parallel_for(std::size_t{0}, structures.size(), [&](std::size_t at) {
        outlines[1 + at] = {silhouette(*structures[at].mask, study.grid(), shot), {structures[at].colour, 1}};
    });
    return outlines;
}

bool reads_too_shallow(const Study& study, const Shot& shot) {
    const glm::vec2 size = shot.size;
    const auto is_in_view = [&](const Stroke& stroke) {
        const glm::vec2 low = glm::min(stroke.from, stroke.to), high = glm::max(stroke.from, stroke.to);
        return low.x < size.x && low.y < size.y && high.x > 0 && high.y > 0;
    };
    return study.is_plain(shot.look) && std::ranges::any_of(scan_edge_outline(study, shot).strokes, is_in_view);
}

Outline scan_edge_outline(const Study& study, const Shot& shot) {
    Outline outline{.colour = scan_edge_colour};
    if (shot.look.mode != Mode::depth || study.compares() || study.request().ignores_scan_edge) return outline;
    const PointRays beam = point_rays(shot, study.grid());
    for (const CutFace& face : study.engine().scan_edge().faces()) {
        if (face.is_turned_to(beam))
            std::ranges::copy(hatching(face, study.grid(), shot), std::back_inserter(outline.strokes));
    }
    return outline;
}

} // namespace raydepth
