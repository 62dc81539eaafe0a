#pragma once

#include "core/plan.hpp"
#include "core/progress.hpp"
#include "io/input.hpp"

#include <string>
#include <vector>

namespace raydepth {

/// The beams and structures that go with one CT.
struct Records {
    std::vector<Beam> beams;
    std::vector<Structure> structures;
    std::vector<std::string> notes;

    /// Reads the named plan and structure set, and looks beside a DICOM CT for whichever is not named.
    static Records read(const io::Input& input, const Volume& volume, const std::string& plan,
                        const std::string& structure_set);

    /// By id or name. With neither, the treatment beams must all stand alike, unless `any_will_do`.
    /// Throws Error, with the choices, if there is no such beam or it cannot be used.
    Beam beam(const std::string& wanted, bool any_will_do) const;

    /// By name, or from a mask file, which then joins the others. Throws Error likewise.
    Structure structure(const std::string& wanted, const Grid& grid, Progress& progress);
};

} // namespace raydepth
