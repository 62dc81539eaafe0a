#include "app/viewer/live_slices.hpp"

#include "core/slice_plane.hpp"
#include "core/stopwatch.hpp"
#include "engine/measure.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace raydepth::app {
namespace {

/// The same field in fewer pixels.
Grid coarser(const Grid& plane, int coarseness) {
    Grid coarse{grid_covering(plane.size, {coarseness, coarseness, 1}), plane.steps_mm};
    for (const int axis : {0, 1}) coarse.steps_mm[axis] *= static_cast<double>(plane.size[axis]) / coarse.size[axis];
    coarse.origin_mm = plane.centre_mm() - coarse.centre_mm();
    return coarse;
}

} // namespace

void LiveSlices::update(const Scene& scene, const Planes& planes, bool is_moving) {
    constexpr double moving_ms = 12;
    double full_ms = 0;
    for (const std::optional<Grid>& plane : planes) {
        if (plane) full_ms += static_cast<double>(plane->voxel_count()) * follower_.result().ms_a_ray;
    }
    Request wanted{scene, planes};
    wanted.scene.shot =
        std::ranges::any_of(planes, &std::optional<Grid>::has_value) ? scene.shot.without_image() : Shot{};
    const bool is_slow = full_ms > moving_ms;
    if (is_moving && is_slow && !follower_.shows(wanted))
        wanted.coarseness = static_cast<int>(std::ceil(std::sqrt(full_ms / moving_ms)));
    const auto work = [earlier = uploaded_](const Request& request, const std::stop_token& stop) {
        return cast(request, earlier, stop);
    };
    if (follower_.follow(wanted, full_ms > 4 * moving_ms && wanted.coarseness == 1, work)) upload();
    is_settled_ = wanted.coarseness == 1 && follower_.shows(wanted);
}

std::shared_ptr<const LiveSlices::Anatomy> LiveSlices::anatomy_of(const Scene& scene, const Grid& plane,
                                                                  const std::shared_ptr<const Anatomy>& earlier) {
    if (earlier && earlier->study == scene.study && earlier->plane == plane && earlier->structures == scene.structures)
        return earlier;
    const Volume& volume = scene.study->engine().volume();
    Anatomy anatomy{scene.study, scene.structures, plane, resampled(volume, plane, scene.study->engine().crop()),
                    std::vector<Outline>(scene.structures.size())};
    tbb::parallel_for(std::size_t{0}, scene.structures.size(), [&](std::size_t at) {
        anatomy.outlines[at] = {section(*scene.structures[at].mask, volume.grid, plane),
                                {scene.structures[at].colour, 1}};
    });
    return std::make_shared<const Anatomy>(std::move(anatomy));
}

LiveSlices::Result LiveSlices::cast(const Request& request, const Anatomies& earlier, const std::stop_token& stop) {
    const Study& study = *request.scene.study;
    Result result;
    double rays = 0, total_ms = 0;
    for (std::size_t view = 0; view < request.planes.size(); ++view) {
        const std::optional<Grid>& plane = request.planes.at(view);
        if (!plane) continue;
        const Grid points = coarser(*plane, request.coarseness);
        Slice& slice = result.slices.at(view) = {anatomy_of(request.scene, *plane, earlier.at(view)), points.size,
                                                 std::vector<float>(points.voxel_count())};
        const Stopwatch watch;
        Progress unseen;
        measure_grid(study, request.scene.shot, points, {16, 8, 1}, slice.depth_mm, unseen, stop);
        if (!study.compares()) mask_grid(study, request.scene.shot, points, slice.depth_mm);
        total_ms += watch.elapsed_ms();
        rays += static_cast<double>(points.voxel_count());
    }
    result.ms_a_ray = total_ms / std::max(rays, 1.0);
    return result;
}

void LiveSlices::upload() {
    for (std::size_t view = 0; view < images_.size(); ++view) {
        const auto& [anatomy, size, depth_mm] = follower_.result().slices.at(view);
        const bool is_new = std::exchange(uploaded_.at(view), anatomy) != anatomy;
        if (!anatomy) continue;
        if (is_new) images_.at(view).hu.load(anatomy->hu, anatomy->plane.size);
        images_.at(view).depth_mm.load(depth_mm, size);
    }
}

const LiveSlices::Images* LiveSlices::images(std::size_t view) const {
    return uploaded_.at(view) ? &images_.at(view) : nullptr;
}

std::span<const Outline> LiveSlices::outlines(std::size_t view) const {
    return uploaded_.at(view) ? uploaded_.at(view)->outlines : std::span<const Outline>();
}

} // namespace raydepth::app
