#include "engine/provenance.hpp"

#include <fmt/format.h>

namespace raydepth {

Caption caption_of(const Study& study) {
    const StudyRequest& request = study.request();
    Caption caption{study.engine().calibration().name()};
    std::vector<std::string>& lines = caption.lines;
    if (const auto& target = study.target(); target && request.depth_to != DepthTo::end)
        lines.push_back(fmt::format("To the {} surface of {}", name_of(request.depth_to), target->name));
    if (!request.body.empty()) lines.emplace_back("Inside the body contour alone");
    if (const std::size_t count = request.overrides.size(); count > 0)
        lines.push_back(fmt::format("{} density override{}", count, count == 1 ? "" : "s"));
    if (!request.other.empty()) lines.emplace_back("The other CT minus this one");
    if (const auto& shift = request.shift_mm)
        lines.push_back(fmt::format("Shifted by {:g}, {:g}, {:g} mm", shift->x, shift->y, shift->z));
    return caption;
}

io::Provenance provenance_of(const Study& study, const std::string& block) {
    io::Provenance about{.caption = caption_of(study),
                         .options = study.as_options(),
                         .backend = study.engine().describe(block),
                         .is_difference = study.compares()};
    // The other notes may name files.
    if (const std::optional<Beam>& beam = study.beam()) about.notes = beam->notes;
    return about;
}

} // namespace raydepth
