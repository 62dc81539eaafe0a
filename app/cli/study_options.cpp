#include "app/cli/study_options.hpp"

#include "app/cli/option_group.hpp"

namespace raydepth::app {
namespace {

constexpr const char* plan_heading = "Plan and structures";

DensityRequest parse_override(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    const std::optional<double> density = io::parse_number(std::string_view(text).substr(equals + 1));
    if (equals == std::string::npos || equals == 0 || !density)
        throw UsageError("--override should look like Bolus=1.02, a structure and its density, not '{}'", text);
    return {std::string(io::trimmed(std::string_view(text).substr(0, equals))), static_cast<float>(*density)};
}

void add_structure_set_option(Group group, StudyRequest& study) {
    group.word("--structures", "FILE", "An RT Structure Set (default: those beside the CT)", study.structure_set);
}

void add_body_option(Group group, StudyRequest& study) {
    group.word("--body", "NAME|MASK", "Ignore everything outside this structure", study.body);
}

} // namespace

void add_body_options(CLI::App& command, StudyRequest& study) {
    add_structure_set_option({command, plan_heading}, study);
    add_body_option({command, plan_heading}, study);
}

void add_record_options(CLI::App& command, StudyRequest& study) {
    Group group(command, plan_heading);
    group.word("--plan", "FILE", "An RT Plan or RT Ion Plan (default: those beside the CT)", study.plan);
    add_structure_set_option(group, study);
}

void add_study_options(CLI::App& command, StudyRequest& study) {
    add_record_options(command, study);
    Group group(command, plan_heading);
    group.word("--beam", "NAME|NUMBER", "Take the angles, isocenter, SAD and position from this beam", study.beam);
    group.word("--structure", "NAME|MASK", "The target: a structure, or a NIfTI or NRRD mask (FILE:N for label N)",
               study.target);
    add_body_option(group, study);
    const auto take_overrides = [&study](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(study.overrides), parse_override);
    };
    group.texts("--override", "NAME=DENSITY", "Give a structure this density; where they overlap, the later counts",
                take_overrides);
    group.flag("--ignore-scan-edge", "The object ends where the scan does: mask and mark no rays",
               study.ignores_scan_edge);

    Group comparison(command, "Comparison");
    comparison.word("--compare", "OTHER_CT", "Give its depth minus this one's; the input options apply to both",
                    study.other);
    comparison.word("--compare-series", "N", "Its series, where there are several", study.other_series);
    comparison.point("--shift", "Move the other CT by these mm, LPS; with none, move the patient", study.shift_mm);
}

} // namespace raydepth::app
