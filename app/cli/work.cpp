#include "app/cli/work.hpp"

#include "app/cli/report.hpp"
#include "engine/provenance.hpp"

namespace raydepth::app {

Study work_on_study(const Settings& settings, const std::function<void(const Study&, Progress&)>& work) {
    const Study done = with_progress([&](Progress& progress) {
        Study study = Study::open(settings.study, settings.machine, progress);
        try {
            work(study, progress);
        } catch (const GpuError& error) {
            if (settings.machine.backend == BackendKind::cuda) throw;
            study = study.moved_to_cpu(error.what(), progress);
            work(study, progress);
        }
        return study;
    });
    tell_about(done.engine());
    for (const std::string& note : done.notes()) tell(note);
    return done;
}

std::string how_made(const Study& study, double ms, const Look& look) {
    const Engine& engine = study.engine();
    std::string subject = look.summary();
    if (look.mode == Mode::depth || look.quantity() == Quantity::lighted_depth)
        subject += fmt::format("{}in mm of water by the {} calibration", subject.empty() ? "" : ", ",
                               engine.calibration().name());
    return fmt::format("{}; cast in {:.2f} ms on {} ({})", subject, ms,
                       engine.backend_kind() == BackendKind::cuda ? "the GPU" : "the CPU",
                       engine.backend().device_name());
}

Json report_on(const Study& study, const Shot& shot, const Json& more) {
    const Engine& engine = study.engine();
    const StudyRequest& request = study.request();
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json report{{"version", RAYDEPTH_VERSION},
                {"units", units_of(shot.look.quantity())},
                {"is_difference", study.compares()},
                {"calibration", engine.calibration().name()},
                {"interpolation", name_of(shot.interpolation)},
                {"position", name_of(shot.position)},
                {"isocenter_mm", to_json(shot.isocenter_mm)},
                {"sad_mm", shot.sad_mm},
                {"parallel", shot.parallel}};
    report.update(more);
    if (const std::optional<Beam>& beam = study.beam())
        report["beam"] = {{"number", beam->number}, {"name", beam->name}, {"plan", beam->plan}};
    if (const std::optional<Structure>& target = study.target())
        report["structure"] = {{"name", target->public_name()}, {"voxels", target->mask->voxel_count()}};
    if (request.shift_mm) report["shift_mm"] = to_json(*request.shift_mm);
    report["body"] = or_null(recorded_name(request.body));
    report["crop"] = or_null(request.crop ? request.crop->text() : "");
    report["overrides"] = Json::array();
    for (const auto& [structure, density] : request.overrides)
        report["overrides"].push_back({{"structure", recorded_name(structure)}, {"density", density}});
    report["backend"] = name_of(engine.backend_kind());
    report["device"] = engine.backend().device_name();
    report["notes"] = engine.notes();
    for (const std::string& note : study.notes()) report["notes"].push_back(note);
    return report;
}

Json to_json(const Change& change) {
    Json json = to_json(change.stats);
    json["rms_mm"] = change.stats.rms_mm();
    json["share_beyond_3_mm"] = change.share_notable();
    json["masked"] = change.masked;
    return json;
}

std::string describe(const Change& change, const char* counted) {
    const DepthStats& stats = change.stats;
    const std::string masked =
        change.masked == 0 ? "" : fmt::format("; {} more are NaN, for meeting the edge of a scan", change.masked);
    if (stats.count == 0) return fmt::format("no {} in the patient can be compared{}", counted, masked);
    return fmt::format("over {:.0f} {} in the patient, depth changes by {:+.2f} mm on average (spread {:.2f}, from "
                       "{:+.1f} to {:+.1f}), "
                       "and by over {:g} mm in {:.1f}%{}",
                       stats.count, counted, stats.mean_mm(), stats.spread_mm(), stats.min_mm, stats.max_mm,
                       Change::notable_mm, 100 * change.share_notable(), masked);
}

} // namespace raydepth::app
