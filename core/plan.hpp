#pragma once

// What a treatment plan and its structure set say, as far as depth goes.

#include "core/mask.hpp"
#include "core/orientation.hpp"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace raydepth {

/// Where a beam stands at one moment.
struct Pose {
    Angles angles;
    glm::dvec3 isocenter_mm{0};

    bool operator==(const Pose&) const = default;
};

struct Beam {
    int number = 0;
    std::string id; ///< What to ask for it by: its number, made unique where there are several plans.
    std::string name;
    std::string plan; ///< The label of the plan that it belongs to.
    bool is_ion = false;
    bool treats = true; ///< A set-up field does not.
    std::optional<PatientPosition> position;
    std::optional<double> sad_mm;
    std::vector<Pose> poses;        ///< Several for an arc.
    std::string problem;            ///< Why it cannot be used; otherwise empty.
    std::vector<std::string> notes; ///< What stands in it and is not counted, and what is approximated.

    /// Such as "2 'Left lateral'".
    std::string label() const;
    /// Its name, plan and angles.
    std::string summary() const;
};

/// The poses on the way from `from` to `to`, the last included, at most 5 degrees apart. `turn` is how far each angle
/// goes, with its sign.
std::vector<Pose> poses_between(const Pose& from, const Pose& to, const Angles& turn);

struct Structure {
    std::string name;
    std::string id;   ///< What to ask for it by: its name, made unique, or its mask's path.
    std::string kind; ///< Its RT ROI Interpreted Type, such as "CTV" or "EXTERNAL", if it has one.
    glm::vec3 colour{1, 0.3F, 0.3F};
    std::shared_ptr<const Mask> mask = std::make_shared<Mask>();
    std::string problem;                    ///< Why it cannot be used; otherwise empty.
    bool is_cut = false;                    ///< Part of it lies outside the scan.
    std::optional<double> assigned_density; ///< The planning system's own override.
    bool is_from_mask = false;

    /// What outputs call it. A file may be named after the patient.
    std::string public_name() const { return is_from_mask ? "the mask" : name; }
    /// Its id, unless that is a path.
    const std::string& label() const { return id.starts_with(name) ? id : name; }
    bool operator==(const Structure&) const = default;
};

} // namespace raydepth
