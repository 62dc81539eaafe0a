#include "engine/study.hpp"

#include "io/calibration_file.hpp"
#include "io/mask_file.hpp"

#include <glm/vector_relational.hpp>

#include <algorithm>

namespace raydepth {

FramesDiffer::FramesDiffer(const std::string& other, const glm::dvec3& centres_apart)
    : ChoiceNeeded("{}: it is in another frame of reference, so its coordinates say nothing about where it lies. Give "
                   "--shift X,Y,Z, the mm that move it onto the first CT; {:.1f},{:.1f},{:.1f} would only match their "
                   "centres",
                   other, centres_apart.x, centres_apart.y, centres_apart.z),
      centres_apart_mm(centres_apart) {}

void StudyRequest::validate() const {
    if (depth_to != DepthTo::end && target.empty()) throw UsageError("--to {} needs a --structure", name_of(depth_to));
    if (!other_series.empty() && other.empty()) throw UsageError("--compare-series needs --compare");
    for (int axis = 0; shift_mm && axis < 3; ++axis)
        require_within("each part of --shift", (*shift_mm)[axis], -max_shift_mm, max_shift_mm);
    if (crop && !all(lessThanEqual(crop->low_mm, crop->high_mm))) throw UsageError("each range of --crop must rise");
    if (input.rescale) input.rescale->validate();
    for (const auto& [structure, density] : overrides) {
        if (std::isnan(density) || density < 0 || density > max_density)
            throw UsageError("--override takes a density from 0 to {:g} times water, not HU; '{}' has {:g}",
                             max_density, structure, density);
    }
}

void StudyRequest::validate_with(const ShotRequest& shots) const {
    if (shots.stop_mm && depth_to != DepthTo::end)
        throw UsageError("--stop and --to both say where rays end; give one");
}

void StudyRequest::refuse_to_replace(const std::filesystem::path& output) const {
    std::vector<std::string> inputs{input.location, other, calibration.value_or(""), target, body};
    std::ranges::copy(outlines, std::back_inserter(inputs));
    for (const DensityRequest& each : overrides) inputs.push_back(each.structure);
    for (const std::string& name : inputs) {
        // A mask's name may end in a label.
        for (const std::string& path : {name, name.substr(0, name.rfind(':'))}) {
            if (std::error_code absent; std::filesystem::equivalent(path, output, absent))
                throw UsageError("{}: the output would replace the input; choose another name", output.string());
        }
    }
}

Study Study::open(StudyRequest request, Machine machine, Progress& progress, const Study* earlier) {
    request.validate();
    // First, so that a mistake in it is said before a slow load.
    Calibration calibration = io::read_calibration(request.calibration.value_or(built_in_calibrations.front()));
    if (earlier != nullptr && (earlier->request_.input != request.input || earlier->request_.volume != request.volume))
        earlier = nullptr;
    [[maybe_unused]] const std::future<void> starting = earlier == nullptr ? start_gpu(machine) : std::future<void>();

    Study study(std::move(request), std::move(machine));
    study.read_scan(earlier, progress);
    study.read_other(earlier, progress);
    if (!study.request_.calibration && study.beam_ && study.beam_->is_ion)
        calibration = io::read_calibration("stopping-power");
    study.prepare(&Study::scan_, calibration, earlier, progress);
    if (study.other_.volume) study.prepare(&Study::other_, calibration, earlier, progress);
    study.take_notes();
    return study;
}

Study Study::moved_to_cpu(std::string why, Progress& progress) const {
    Machine machine = machine_;
    machine.gpu_failure = std::move(why);
    return open(request_, machine, progress, this);
}

std::vector<Shot> Study::one_shot_each(std::span<const ShotRequest> requests) const {
    const auto fits = [&](std::size_t at) { return !requests[at].pixel_mm && requests[at].geometries.empty(); };
    std::vector<Shot> all;
    double fitted_mm = 0;
    for (std::size_t at = 0; at < requests.size(); ++at) {
        const std::vector<Shot> own = shots(requests[at]);
        if (own.size() > 1) throw UsageError("the plan's beam is an arc; give a gantry angle, or each of its poses");
        all.push_back(own.front());
        if (fits(at)) fitted_mm = std::max(fitted_mm, all.back().pixel_mm);
    }
    for (std::size_t at = 0; at < requests.size(); ++at) all[at].pixel_mm = fits(at) ? fitted_mm : all[at].pixel_mm;
    return all;
}

io::Input Study::other_input() const {
    io::Input input = request_.input;
    input.location = request_.other;
    input.series = request_.other_series;
    return input;
}

bool Study::needs_records() const {
    const StudyRequest& asked = request_;
    const auto is_name = [](const std::string& structure) {
        return !structure.empty() && !io::names_mask_file(structure);
    };
    return asked.lists_records || !asked.plan.empty() || !asked.beam.empty() || !asked.structure_set.empty() ||
           (is_name(asked.target) && !asked.target_mask) || is_name(asked.body) ||
           std::ranges::any_of(asked.outlines, is_name) ||
           std::ranges::any_of(asked.overrides, is_name, &DensityRequest::structure);
}

void Study::read_scan(const Study* earlier, Progress& progress) {
    scan_.volume = earlier != nullptr ? earlier->scan_.volume : request_.volume;
    if (!scan_.volume) scan_.volume = std::make_shared<const Volume>(io::read_volume(request_.input, progress));
    if (earlier != nullptr && earlier->needs_records() == needs_records() && earlier->request_.plan == request_.plan &&
        earlier->request_.structure_set == request_.structure_set) {
        scan_.records = earlier->scan_.records;
    } else if (needs_records()) {
        progress.begin("Reading plans and structures", 0);
        scan_.records = Records::read(request_.input, *scan_.volume, request_.plan, request_.structure_set);
    }
    if (!request_.plan.empty() || !request_.beam.empty())
        beam_ = records().beam(request_.beam, request_.any_beam_will_do);
    if (request_.target_mask) {
        target_ = {.name = request_.target, .id = request_.target, .mask = request_.target_mask};
    } else if (!request_.target.empty()) {
        target_ = scan_.records.structure(request_.target, grid(), progress);
    }
    for (const std::string& name : request_.outlines)
        outlined_.push_back(scan_.records.structure(name, grid(), progress));
    if (target_ && std::ranges::count(outlined_, *target_) == 0) outlined_.push_back(*target_);
}

void Study::read_other(const Study* earlier, Progress& progress) {
    if (request_.other.empty()) return;
    if (earlier != nullptr && earlier->other_input() == other_input()) {
        other_ = {earlier->other_.volume, earlier->other_.records};
    } else {
        try {
            other_.volume = std::make_shared<const Volume>(io::read_volume(other_input(), progress));
        } catch (const io::SeriesChoiceNeeded& choice) {
            throw Error("{}\nFor the CT to compare with, the option is --compare-series", choice.what());
        } catch (const io::ChoiceNeeded& choice) {
            throw Error("{}", choice.what()); // An answer would be taken to be about the first CT.
        }
    }
    const std::string &own = scan_.volume->frame_of_reference, &others = other_.volume->frame_of_reference;
    if (!request_.shift_mm && !own.empty() && !others.empty() && own != others)
        throw FramesDiffer(request_.other, grid().centre_mm() - other_.volume->grid.centre_mm());
    // Its anatomy is its own, so its structures must be too: the first CT's body contour would hide a gain in weight.
    if (request_.body.empty() && request_.overrides.empty()) return;
    if (io::names_mask_file(request_.body) ||
        std::ranges::any_of(request_.overrides, io::names_mask_file, &DensityRequest::structure))
        throw Error("{}: a mask file fits one CT alone. With --compare, --body and --override need names that each "
                    "CT's own structure set has",
                    request_.other);
    if (other_.records.structures.empty()) other_.records = Records::read(other_input(), *other_.volume, "", "");
    if (other_.records.structures.empty())
        throw Error("{}: with --body or --override it needs a structure set of its own beside it", request_.other);
}

void Study::prepare(Scan Study::* which, const Calibration& calibration, const Study* earlier, Progress& progress) {
    Scan& scan = this->*which;
    const Scan* before = earlier != nullptr ? &(earlier->*which) : nullptr;
    try {
        const auto mask_of = [&](const std::string& structure) {
            return scan.records.structure(structure, scan.volume->grid, progress).mask;
        };
        if (!request_.body.empty()) scan.edits.overrides.push_back({mask_of(request_.body), 0, true});
        for (const auto& [structure, density] : request_.overrides)
            scan.edits.overrides.push_back({mask_of(structure), density});
        // The box stands in the room, so the other CT finds it moved.
        if (const std::optional<Crop>& crop = request_.crop)
            scan.edits.crop = (&scan == &other_ ? crop->moved(-shift_mm()) : *crop).voxels_of(scan.volume->grid);

        progress.begin("Calibrating", 0);
        if (before == nullptr || before->volume != scan.volume) {
            scan.engine = std::make_shared<const Engine>(scan.volume, calibration, machine_, scan.edits);
        } else if (earlier->machine_ == machine_ && before->edits == scan.edits &&
                   before->engine->calibration() == calibration) {
            scan.engine = before->engine;
        } else {
            scan.engine = std::make_shared<const Engine>(before->engine->rebuilt(calibration, machine_, scan.edits));
        }
    } catch (const GpuError& error) {
        throw cuda_refusal(error);
    } catch (Error& error) {
        error.set_subject(&scan == &other_ ? request_.other : request_.input.location);
        // What the viewer does about a CT that is not in HU is meant for the first.
        if (&scan == &other_) throw Error("{}", error.what());
        throw;
    }
}

void Study::take_notes() {
    notes_ = records().notes;
    if (beam_) std::ranges::copy(beam_->notes, std::back_inserter(notes_));
    if (target_ && target_->is_cut)
        notes_.push_back(fmt::format("part of '{}' lies outside the scan, and is left out", target_->public_name()));
    for (const Structure& structure : records().structures) {
        if (std::ranges::count(scan_.edits.overrides, structure.mask, &Override::mask) > 0) continue;
        if (structure.assigned_density) {
            notes_.push_back(
                fmt::format("the structure set gives '{}' a density of {:g}, which counts only with an override",
                            structure.name, *structure.assigned_density));
        } else if (structure.kind == "BOLUS") {
            notes_.push_back(fmt::format("the bolus '{}' counts only with an override", structure.name));
        }
    }
    if (!other_.engine) return;
    for (const std::string& note : other_.engine->notes()) notes_.push_back("in the other CT, " + note);
    if (!request_.shift_mm && (scan_.volume->frame_of_reference.empty() || other_.volume->frame_of_reference.empty()))
        notes_.emplace_back(
            "the two CTs do not both name a frame of reference, so their coordinates are taken to agree");
}

} // namespace raydepth
