#include "core/error.hpp"
#include "core/shot.hpp"
#include "io/dicom/rt_readers.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace raydepth::io::dicom {
namespace {

/// The items of whichever sequence a photon or an ion plan has.
std::vector<Tags> items_of_either(const Tags& tags, const DcmTagKey& photon, const DcmTagKey& ion) {
    const std::vector<Tags> items = tags.items(photon);
    return items.empty() ? tags.items(ion) : items;
}

/// Between -180 and 180.
double shortest_turn(double degrees) {
    return std::remainder(degrees, 360);
}

void refuse_unmodelled_angles(const Tags& point) {
    for (const auto& [tag, name] : {std::pair{DCM_TableTopPitchAngle, "table pitch"},
                                    {DCM_TableTopRollAngle, "table roll"},
                                    {DCM_GantryPitchAngle, "gantry pitch"},
                                    {DCM_TableTopEccentricAngle, "table-top eccentric angle"}}) {
        for (const double degrees : point.numbers(tag, 1)) {
            if (std::abs(shortest_turn(degrees)) > 0.005)
                throw Error("it has a {} of {:g} degrees, which raydepth does not model", name, shortest_turn(degrees));
        }
    }
}

/// One axis of the machine, from control point to control point. Each names only what changes.
class Rotation {
public:
    /// `rising` is the direction in which the angle grows: the gantry is seen from the isocenter, the couch from above.
    Rotation(const DcmTagKey& angle, const DcmTagKey& direction, const char* rising)
        : angle_tag_(angle), direction_tag_(direction), rising_(rising) {}

    /// Moves on to a control point, and returns how far that is.
    double advance(const Tags& point, bool is_all_the_motion) {
        const double before = degrees;
        for (const double given : point.numbers(angle_tag_, 1)) degrees = glm::mod(given, 360.0);
        double turn = shortest_turn(degrees - before);
        const double sign = direction_ == rising_ ? 1 : -1;
        // A step back by a hair is rounding. The same angle at both ends of a whole arc is a full circle.
        if ((direction_ == "CW" || direction_ == "CC") && (sign * turn < -1 || (turn == 0 && is_all_the_motion)))
            turn += sign * 360;
        if (const std::string next = point.text(direction_tag_); !next.empty()) direction_ = next;
        return turn;
    }

    double degrees = 0;

private:
    DcmTagKey angle_tag_;
    DcmTagKey direction_tag_;
    const char* rising_;
    std::string direction_;
};

std::vector<Pose> read_poses(const Tags& beam) {
    const std::vector<Tags> points = items_of_either(beam, DCM_ControlPointSequence, DCM_IonControlPointSequence);
    if (points.empty()) throw Error("it has no control points");
    if (const int stated = beam.whole(DCM_NumberOfControlPoints, 0); stated > std::ssize(points))
        throw Error("it has {} of its {} control points", points.size(), stated);
    points.front().required(DCM_GantryAngle, 1);
    points.front().required(DCM_IsocenterPosition, 3);

    Rotation gantry(DCM_GantryAngle, DCM_GantryRotationDirection, "CW");
    Rotation couch(DCM_PatientSupportAngle, DCM_PatientSupportRotationDirection, "CC");
    Rotation collimator(DCM_BeamLimitingDeviceAngle, DCM_BeamLimitingDeviceRotationDirection, "CC");
    std::vector<Pose> poses;
    Pose pose;
    for (const Tags& point : points) {
        refuse_unmodelled_angles(point);
        const Angles turn{gantry.advance(point, points.size() == 2), couch.advance(point, false),
                          collimator.advance(point, false)};
        pose.angles = {gantry.degrees, couch.degrees, collimator.degrees};
        if (const std::vector<double> at = point.numbers(DCM_IsocenterPosition, 3); !at.empty())
            pose.isocenter_mm = {at[0], at[1], at[2]};
        if (poses.empty()) {
            poses.push_back(pose);
        } else if (pose != poses.back() || turn != Angles{}) {
            std::ranges::copy(poses_between(poses.back(), pose, turn), std::back_inserter(poses));
        }
    }
    return poses;
}

void read_source_distance(const Tags& tags, Beam& beam) {
    for (const double sad_mm : tags.numbers(DCM_SourceAxisDistance, 1)) beam.sad_mm = sad_mm;
    if (const std::vector<double> two = tags.numbers(DCM_VirtualSourceAxisDistances, 2); !two.empty()) {
        // Writers put a huge figure for a beam that is scanned in parallel.
        beam.sad_mm = std::min((two[0] + two[1]) / 2, max_distance_mm);
        if (two[0] != two[1]) {
            beam.notes.push_back(
                fmt::format("beam {} has virtual sources at {:g} and {:g} mm; the SAD is their mean, {:g} mm",
                            beam.label(), two[0], two[1], *beam.sad_mm));
        }
    }
    if (!beam.sad_mm) beam.notes.push_back(fmt::format("beam {} gives no source distance", beam.label()));
    if (beam.sad_mm && (*beam.sad_mm < min_sad_mm || *beam.sad_mm > max_distance_mm))
        throw Error("its source is {:g} mm from the isocenter", *beam.sad_mm);
}

/// Such as ", 57 mm of water", if the first control point says.
std::string shifter_thickness(const Tags& beam, const Tags& shifter) {
    for (const Tags& setting :
         beam.items(DCM_IonControlPointSequence).front().items(DCM_RangeShifterSettingsSequence)) {
        const std::optional<double> mm = setting.hint(DCM_RangeShifterWaterEquivalentThickness);
        if (mm && setting.hint(DCM_ReferencedRangeShifterNumber) == shifter.hint(DCM_RangeShifterNumber))
            return fmt::format(" ({:g} mm of water)", *mm);
    }
    return {};
}

void name_what_is_not_counted(const Tags& tags, Beam& beam) {
    const auto name = [&](const char* what, const std::string& id, const std::string& more = {}) {
        beam.notes.push_back(fmt::format("beam {} has {}{}{}, which is not counted", beam.label(), what,
                                         id.empty() ? "" : " '" + id + "'", more));
    };
    for (const Tags& item : tags.items(DCM_RangeShifterSequence))
        name("a range shifter", item.utf8(DCM_RangeShifterID), beam.is_ion ? shifter_thickness(tags, item) : "");
    for (const Tags& item : tags.items(DCM_ReferencedBolusSequence)) name("a bolus", item.utf8(DCM_BolusID));
    for (const Tags& item : items_of_either(tags, DCM_CompensatorSequence, DCM_IonRangeCompensatorSequence))
        name("a compensator", item.utf8(DCM_CompensatorID));
    for (const Tags& item : tags.items(DCM_RangeModulatorSequence))
        name("a range modulator", item.utf8(DCM_RangeModulatorID));
}

std::optional<PatientPosition> read_position(const Tags& plan, const Tags& beam) {
    const std::vector<Tags> setups = plan.items(DCM_PatientSetupSequence);
    for (const Tags& setup : setups) {
        const bool is_its_own = setup.hint(DCM_PatientSetupNumber) == beam.hint(DCM_ReferencedPatientSetupNumber);
        const std::string name = setup.text(DCM_PatientPosition);
        if ((!is_its_own && setups.size() > 1) || name.empty()) continue;
        if (const auto position = from_name<PatientPosition>(name)) return position;
        throw Error("its patient position is {}, which raydepth does not model", name);
    }
    return std::nullopt;
}

} // namespace

std::vector<Beam> read_beams(const Tags& plan) {
    const std::vector<Tags> items = items_of_either(plan, DCM_BeamSequence, DCM_IonBeamSequence);
    if (items.empty()) throw Error("it has no external beams");
    std::vector<Beam> beams;
    for (const Tags& tags : items) {
        const std::string delivery = tags.text(DCM_TreatmentDeliveryType);
        Beam beam{.number = tags.whole(DCM_BeamNumber),
                  .name = tags.utf8(DCM_BeamName),
                  .plan = plan.utf8(DCM_RTPlanLabel),
                  .is_ion = !tags.items(DCM_IonControlPointSequence).empty(),
                  .treats = delivery.empty() || delivery == "TREATMENT" || delivery == "CONTINUATION"};
        try {
            beam.position = read_position(plan, tags);
            beam.poses = read_poses(tags);
            read_source_distance(tags, beam);
            name_what_is_not_counted(tags, beam);
        } catch (const Error& error) {
            beam.problem = error.what();
        }
        beams.push_back(std::move(beam));
    }
    return beams;
}

} // namespace raydepth::io::dicom
