#include "io/mask_file.hpp"

#include "core/value_range.hpp"
#include "io/input.hpp"
#include "io/text.hpp"

namespace raydepth::io {
namespace {

struct MaskName {
    std::string path;
    std::optional<double> label;

    explicit MaskName(const std::string& text) : path(text) {
        const std::size_t colon = text.rfind(':');
        if (colon != std::string::npos) label = parse_number(std::string_view(text).substr(colon + 1));
        if (label) path.resize(colon);
    }
};

Mask whole_mask(const Volume& marks, const std::function<bool(float)>& is_marked) {
    return mask_from(marks, marks.grid, is_marked);
}

std::function<bool(float)> test_for(const Volume& marks, std::optional<double> label) {
    if (label) return [label](float value) { return value == label; };
    const ValueRange values = value_range(marks);
    // Resampling a mask leaves a little ringing below 0.
    if (values.lowest < -1) throw Error("it holds values down to {:g}, and so is no mask", values.lowest);
    if (values.highest <= 1.5) return [](float value) { return value >= 0.5F; };
    if (!whole_mask(marks, [&](float value) { return value != values.highest; }).empty())
        throw Error("it holds several values, up to {:g}. Add the label that you mean to its name, as in mask.nii:1",
                    values.highest);
    return [](float /*value*/) { return true; };
}

} // namespace

bool names_mask_file(const std::string& text) {
    return is_volume_file(MaskName(text).path);
}

std::string with_mask_path(const std::string& text, const std::function<std::string(const std::string&)>& change) {
    const MaskName name(text);
    return is_volume_file(name.path) ? change(name.path) + text.substr(name.path.size()) : text;
}

Structure read_mask(const std::string& text, const Grid& grid, Progress& progress) {
    const MaskName name(text);
    const Volume marks = read_volume({.location = name.path, .rescale = Rescale{}}, progress);
    try {
        const std::function<bool(float)> is_marked = test_for(marks, name.label);
        const Mask own = whole_mask(marks, is_marked);
        if (own.empty()) throw Error("it marks no voxel");
        Structure structure{.name = leaf_name(text),
                            .id = text,
                            .mask = std::make_shared<Mask>(mask_from(marks, grid, is_marked)),
                            .is_from_mask = true};
        if (structure.mask->empty())
            throw Error("what it marks lies outside the CT, or between its voxels; is it of another scan?");
        for (const Run& run : own.runs()) {
            for (const int x : {run.begin, run.end - 1})
                structure.is_cut = structure.is_cut || !grid.voxel_at(marks.grid.patient_from_index({x, run.y, run.z}));
        }
        return structure;
    } catch (Error& error) {
        error.set_subject(text);
        throw;
    }
}

} // namespace raydepth::io
