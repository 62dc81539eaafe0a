// Opening a CT, and what can be asked of it without rays.

#include "engine/study.hpp"
#include "io/scalars.hpp"
#include "io/text.hpp"
#include "python/bindings.hpp"

#include <cstring>

namespace raydepth::python {
namespace {

using Affine = std::array<std::array<double, 4>, 4>;
using Voxels = nb::ndarray<nb::ro, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

/// Reads the fields of a raydepth.Source.
class Fields {
public:
    explicit Fields(nb::handle source) : source_(source) {}

    template <class T>
    std::optional<T> get(const char* name) const {
        std::optional<T> value;
        if (!nb::try_cast(source_.attr(name), value))
            throw UsageError("{} cannot be {}", name, nb::repr(source_.attr(name)).c_str());
        return value;
    }
    /// As the command line would get it.
    std::string text(const char* name) const {
        const nb::object value = source_.attr(name);
        return value.is_none()
                   ? ""
                   : nb::cast<nb::bytes>(nb::module_::import_("os").attr("fsencode")(nb::str(value))).c_str();
    }

private:
    nb::handle source_;
};

io::Input input_of(const Fields& fields) {
    io::Input input{fields.text("path"), fields.text("series"), fields.get<bool>("fill_gaps").value_or(false)};
    if (const auto size = fields.get<std::array<int, 3>>("dims")) input.raw.size = {(*size)[0], (*size)[1], (*size)[2]};
    if (const std::string type = fields.text("type"); !type.empty())
        input.raw.type = chosen<io::ScalarType>("type", type);
    if (const std::string order = fields.text("byte_order"); !order.empty())
        input.raw.byte_order = chosen<io::ByteOrder>("byte_order", order);
    input.raw.spacing_mm = vector_of(fields.get<Point>("spacing"));
    input.raw.header_bytes = fields.get<std::uint32_t>("header_bytes").value_or(0);
    const auto slope = fields.get<double>("slope"), intercept = fields.get<double>("intercept");
    if (slope || intercept) input.rescale = Rescale{slope.value_or(1), intercept.value_or(0)};
    return input;
}

StudyRequest request_of(const Fields& fields) {
    StudyRequest request{.input = input_of(fields),
                         .plan = fields.text("plan"),
                         .beam = fields.text("beam"),
                         .structure_set = fields.text("structures"),
                         .body = fields.text("body"),
                         .other = fields.text("compare"),
                         .other_series = fields.text("compare_series"),
                         .shift_mm = vector_of(fields.get<Point>("shift")),
                         .ignores_scan_edge = fields.get<bool>("ignore_scan_edge").value_or(false)};
    if (const std::string table = fields.text("calibration"); !table.empty()) request.calibration = table;
    for (const auto& [structure, density] : fields.get<std::vector<std::pair<std::string, float>>>("overrides")
                                                .value_or(std::vector<std::pair<std::string, float>>()))
        request.overrides.push_back({structure, density});
    if (const auto ranges = fields.get<std::array<std::array<std::optional<double>, 2>, 3>>("crop")) {
        Crop& crop = request.crop.emplace();
        for (int axis = 0; const auto& [low, high] : *ranges) {
            crop.low_mm[axis] = low.value_or(-HUGE_VAL);
            crop.high_mm[axis++] = high.value_or(HUGE_VAL);
        }
    }
    return request;
}

/// `voxels` are int16 or float32, with the affine's first index fastest.
Volume volume_of(const Voxels& voxels, const Affine& affine, const std::optional<Rescale>& rescale,
                 Progress& progress) {
    Grid grid;
    for (int axis = 0; axis < 3; ++axis) {
        grid.size[axis] = static_cast<int>(std::min<std::size_t>(voxels.shape(2 - axis), 1 << 30));
        grid.origin_mm[axis] = affine.at(axis)[3];
        for (int row = 0; row < 3; ++row) grid.steps_mm[axis][row] = affine.at(row).at(axis);
    }
    grid.validate();
    const bool is_whole = voxels.dtype() == nb::dtype<std::int16_t>();
    if (!is_whole && voxels.dtype() != nb::dtype<float>()) throw UsageError("the voxels must be int16 or float32");
    const auto copy_slice = [&](int z, std::span<std::byte> bytes) {
        std::memcpy(bytes.data(), static_cast<const std::byte*>(voxels.data()) + z * bytes.size(), bytes.size());
    };
    Volume volume = io::decode_volume(grid, {is_whole ? io::ScalarType::int16 : io::ScalarType::float32}, {rescale},
                                      copy_slice, progress);
    volume.format = "array";
    return volume;
}

Study open_study(nb::handle source, std::string_view backend, int gpu,
                 const std::optional<std::pair<Voxels, Affine>>& array) {
    StudyRequest request = request_of(Fields(source));
    const Machine machine{.backend = chosen<BackendKind>("backend", backend), .cuda_device = gpu};
    return without_gil([&] {
        Progress unseen;
        if (array)
            request.volume =
                std::make_shared<const Volume>(volume_of(array->first, array->second, request.input.rescale, unseen));
        return Study::open(request, machine, unseen);
    });
}

/// The same with some change, sharing all that it can.
template <class Change>
Study revised(const Study& study, Change change) {
    return without_gil([&] {
        StudyRequest request = study.request();
        change(request);
        Progress unseen;
        return Study::open(request, study.machine(), unseen, &study);
    });
}

Study aimed(const Study& study, const std::string& structure, const std::optional<Voxels>& mask, std::string_view to) {
    const Grid& grid = study.grid();
    if (mask && (mask->dtype() != nb::dtype<bool>() || mask->size() != grid.voxel_count()))
        throw UsageError("a mask must hold a bool for each voxel");
    return revised(study, [&](StudyRequest& request) {
        request.target = mask ? "the mask" : structure;
        request.depth_to = chosen<DepthTo>("to", to);
        if (!mask) return;
        std::vector<Run> runs;
        const auto* row = static_cast<const std::uint8_t*>(mask->data());
        for (int at = 0; at < grid.size.y * grid.size.z; ++at, row += grid.size.x)
            append_runs(runs, grid.size.x, at % grid.size.y, at / grid.size.y, [&](int x) { return row[x] != 0; });
        if (runs.empty()) throw UsageError("the mask marks no voxel");
        request.target_mask = std::make_shared<const Mask>(std::move(runs));
    });
}

Affine affine_of(const Study& study) {
    const Grid& grid = study.grid();
    Affine affine{{{}, {}, {}, {0, 0, 0, 1}}};
    for (int row = 0; row < 3; ++row)
        affine.at(row) = {grid.steps_mm[0][row], grid.steps_mm[1][row], grid.steps_mm[2][row], grid.origin_mm[row]};
    return affine;
}

/// The array keeps the volume alive.
nb::ndarray<nb::numpy, nb::ro> values_of(const Study& study) {
    const glm::uvec3 size = study.grid().size;
    const auto view = [&]<class T>(const Buffer<T>& values) {
        return nb::ndarray<nb::numpy, nb::ro>(values.data(), {size.z, size.y, size.x}, nb::find(study), {},
                                              nb::dtype<T>());
    };
    return std::visit(view, study.engine().volume().values);
}

/// They may name files, whose names need not be UTF-8.
nb::list notes_of(const Study& study) {
    nb::list notes;
    for (const std::vector<std::string>& some : {study.engine().notes(), study.notes()}) {
        for (const std::string& note : some) notes.append(text_of(note));
    }
    return notes;
}

nb::tuple names_of_records(const Study& study) {
    const Study listing = revised(study, [](StudyRequest& request) { request.lists_records = true; });
    nb::list beams, structures;
    for (const Beam& beam : listing.records().beams) beams.append(text_of(beam.id));
    for (const Structure& structure : listing.records().structures) structures.append(text_of(structure.id));
    return nb::make_tuple(beams, structures);
}

/// The angles and the isocenter of each pose of the plan's beam.
std::vector<std::tuple<double, double, double, Point>> poses_of(const Study& study) {
    std::vector<std::tuple<double, double, double, Point>> poses;
    for (const Shot& shot : study.shots({}))
        poses.emplace_back(shot.angles.gantry_deg, shot.angles.couch_deg, shot.angles.collimator_deg,
                           point_of(shot.isocenter_mm));
    return poses;
}

} // namespace

void bind_studies(nb::module_& module) {
    nb::class_<Study>(module, "Study")
        .def_prop_ro("affine", &affine_of)
        .def_prop_ro("values", &values_of, nb::rv_policy::reference)
        .def_prop_ro("notes", &notes_of)
        .def_prop_ro("backend", [](const Study& study) { return name_of(study.engine().backend_kind()); })
        .def_prop_ro("calibration", [](const Study& study) { return text_of(study.engine().calibration().name()); })
        .def("record_names", &names_of_records)
        .def("poses", &poses_of);
    define<4>(module, "open_study", &open_study);
    define<4>(module, "aimed", &aimed);
}

} // namespace raydepth::python
