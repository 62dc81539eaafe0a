#include "app/viewer/findings.hpp"

#include "core/stopwatch.hpp"
#include "engine/measure.hpp"

#include <algorithm>

namespace raydepth::app {

void Findings::update(const Scene& scene, std::optional<glm::dvec2> probe_mm, bool is_moving) {
    constexpr double moving_ms = 8;
    const Study& study = *scene.study;
    // With nothing to find, the beam is left out of a request, so that turning it starts no jobs.
    const auto is_lit = [beam = point_rays(scene.shot, study.grid())](const CutFace& face) {
        return face.is_turned_to(beam);
    };
    const bool wants_marks =
        probe_mm || !scene.structures.empty() || std::ranges::any_of(study.engine().scan_edge().faces(), is_lit);
    const MarksRequest marks{wants_marks ? scene : Scene{}, probe_mm};
    marks_.follow(marks, false, find_marks);
    has_marks_ = marks_.shows(marks);

    Scene figures = study.target() || study.compares() ? Scene{scene.study, scene.shot} : Scene{};
    figures.shot.look = {};
    const bool is_slow = figures_.result().ms > moving_ms;
    if (!is_moving || !is_slow) figures_.follow(figures, is_slow, find_figures);
    has_figures_ = figures_.shows(figures);
}

Findings::Marks Findings::find_marks(const MarksRequest& request, const std::stop_token& /*stop*/) {
    const auto& [scene, probe_mm] = request;
    if (!scene.study) return {};
    Marks marks{outlines_of(*scene.study, scene.structures, scene.shot)};
    if (probe_mm) marks.profile = probe_ray(*scene.study, scene.shot, *probe_mm);
    return marks;
}

Findings::Figures Findings::find_figures(const Scene& scene, const std::stop_token& stop) {
    if (!scene.study) return {};
    const Study& study = *scene.study;
    const Stopwatch watch;
    Figures figures;
    Progress unseen;
    if (study.target()) figures.target = measure_target(study, {&scene.shot, 1}, unseen).front();
    if (study.compares()) {
        std::vector<float> difference_mm(scene.shot.pixel_count());
        measure_maps(study, {&scene.shot, 1}, {study.engine().preferred_block()}, difference_mm, stop);
        if (!stop.stop_requested()) figures.change = change_in_map(study, scene.shot, difference_mm);
    }
    figures.ms = watch.elapsed_ms();
    return figures;
}

} // namespace raydepth::app
