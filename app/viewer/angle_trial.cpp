#include "app/viewer/angle_trial.hpp"

#include "core/stopwatch.hpp"
#include "engine/measure.hpp"

namespace raydepth::app {
namespace {

Shot unturned(const Shot& shot) {
    Shot beam = shot.without_image();
    beam.angles = {};
    return beam;
}

} // namespace

void AngleTrial::start(const std::shared_ptr<const Study>& study, const Shot& shot, const io::Provenance& about) {
    progress_ = std::make_shared<Progress>();
    job_ = Job<Result>::start([study, about, beam = unturned(shot), progress = progress_](const std::stop_token& stop) {
        const std::stop_callback pass_on(stop, [&] { progress->cancel(); });
        const Stopwatch watch;
        const AngleMap map = measure_angles(*study, beam, usual_gantry_deg(), usual_couch_deg(), *progress);
        const double ms = watch.elapsed_ms();
        return Result{study,
                      beam,
                      map,
                      about.uncalibrated ? "uncalibrated" : about.caption.calibration,
                      io::as_csv(map, beam, about),
                      ms};
    });
}

void AngleTrial::poll() {
    if (!job_.finished()) return;
    if (!job_.cancelled()) result_ = job_.take();
    job_ = {};
}

bool AngleTrial::is_of(const std::shared_ptr<const Study>& study, const Shot& shot) const {
    return result_ && result_->study.lock() == study && result_->beam == unturned(shot);
}

} // namespace raydepth::app
