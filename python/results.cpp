// What rays through a study give.

#include "core/display.hpp"
#include "cuda/gpu_array.hpp"
#include "engine/change.hpp"
#include "engine/measure.hpp"
#include "engine/probe.hpp"
#include "engine/surface.hpp"
#include "python/bindings.hpp"

#include <algorithm>

namespace raydepth::python {
namespace {

using Beams = std::vector<const ShotRequest*>;
using Shape = std::vector<std::size_t>;
using Number = std::optional<double>;
using Size = std::array<int, 2>;
/// The mode, energy, preset, transfer function, level, and whether a surface needs its depths.
using LookFields = std::tuple<std::string_view, double, std::string_view,
                              std::vector<std::tuple<float, float, std::uint32_t>>, double, bool>;
/// The size, pixel, stop plane and interpolation.
using ImageFields = std::tuple<Size, Number, Number, std::string_view>;

/// Elements on the host or on a GPU, and whatever keeps them.
template <class T>
struct Elements {
    std::shared_ptr<T> first;
    std::optional<int> gpu;

    static Elements of(Buffer<T> buffer) {
        const auto kept = std::make_shared<Buffer<T>>(std::move(buffer));
        return {{kept, kept->data()}};
    }

    nb::object as_array(const Shape& shape, const std::int64_t* strides = nullptr) const {
        auto owner = std::make_unique<std::shared_ptr<T>>(first);
        const nb::capsule keeper(owner.get(),
                                 [](void* kept) noexcept { delete static_cast<std::shared_ptr<T>*>(kept); });
        std::ignore = owner.release();
        if (!gpu) return nb::ndarray<nb::numpy, T>(first.get(), shape.size(), shape.data(), keeper, strides).cast();
        return nb::ndarray<nb::array_api, T>(first.get(), shape.size(), shape.data(), keeper, strides, nb::dtype<T>(),
                                             nb::device::cuda::value, *gpu)
            .cast();
    }
};

/// `fill` writes them. Unless it `writes_to_gpu` when given memory there, they go by way of the host.
template <class T, class Fill>
Elements<T> filled(const Study& study, std::size_t count, bool on_gpu, bool writes_to_gpu, Fill fill) {
    if (on_gpu && study.engine().backend_kind() != BackendKind::cuda)
        throw GpuError("on_gpu needs a CT on the GPU, and this one is on the CPU{}{}",
                       study.engine().why_cpu().empty() ? "" : ", as ", study.engine().why_cpu());
    Buffer<T> host;
    if (!on_gpu || !writes_to_gpu) {
        host = Buffer<T>(count);
        fill(host.span());
    }
    if (!on_gpu) return Elements<T>::of(std::move(host));
    const int gpu = study.machine().cuda_device;
    const std::shared_ptr<std::byte> memory = cuda::lend_memory(count * sizeof(T), gpu);
    const Elements<T> elements{std::reinterpret_pointer_cast<T>(memory), gpu};
    writes_to_gpu ? fill(std::span(elements.first.get(), count))
                  : cuda::copy_to_gpu(std::as_bytes(host.span()), memory.get(), gpu);
    return elements;
}

Look look_of(const LookFields& fields) {
    const auto& [mode, energy_kev, preset, points, level_hu, by_depth] = fields;
    Look look{chosen<Mode>("mode", mode), energy_kev, chosen<Preset>("preset", preset), {}, level_hu, by_depth};
    for (const auto& [hu, opacity, colour] : points) look.edited.push_back({hu, opacity, colour & 0xFFFFFF});
    return look;
}

std::vector<Shot> shots_of(const Study& study, const Beams& beams, const ImageFields& image, const Look& look = {}) {
    const auto& [size, pixel_mm, stop_mm, interpolation] = image;
    std::vector<ShotRequest> requests;
    requests.reserve(beams.size());
    for (const ShotRequest* beam : beams) {
        if (beam == nullptr) throw UsageError("a beam cannot be None");
        ShotRequest& request = requests.emplace_back(*beam);
        request.size = {size[0], size[1]};
        request.pixel_mm = pixel_mm;
        request.stop_mm = stop_mm;
        request.interpolation = chosen<Interpolation>("interpolation", interpolation);
        request.look = look;
        study.request().validate_with(request);
    }
    if (requests.empty()) throw UsageError("there is no beam");
    return study.one_shot_each(requests);
}

Shot shot_of(const Study& study, const ShotRequest& beam, std::string_view interpolation) {
    return shots_of(study, {&beam}, {{1, 1}, {}, {}, interpolation}).front();
}

/// `colours`, if set, asks for RGB bytes through that colour map, which may be "" for the usual one.
nb::object render(const Study& study, const Beams& beams, bool is_stack, const ImageFields& image,
                  const LookFields& look_fields, const std::optional<Size>& block, bool on_gpu,
                  std::optional<std::string_view> colours, const std::optional<std::array<float, 2>>& window) {
    const Look look = look_of(look_fields);
    const std::vector<Shot> shots = shots_of(study, beams, image, look);
    const glm::ivec2 size = shots.front().size;
    const std::size_t pixels = shots.front().pixel_count(), count = shots.size() * pixels;
    const Launch launch{block ? Block((*block)[0], (*block)[1]) : study.engine().preferred_block(shots.size())};
    Shape shape{static_cast<std::size_t>(size.y), static_cast<std::size_t>(size.x)};
    if (is_stack) shape.insert(shape.begin(), shots.size());
    const auto cast = [&](std::span<float> out) { measure_maps(study, shots, launch, out); };
    if (!colours)
        return without_gil([&] { return filled<float>(study, count, on_gpu, study.is_plain(look), cast); })
            .as_array(shape);

    Display display{.quantity = study.quantity(look)};
    if (!colours->empty()) display.colour_map = chosen<ColourMap>("colours", *colours);
    if (window) display.window_ends = checked_window((*window)[0], (*window)[1]);
    const auto paint = [&](std::span<std::uint8_t> out) {
        Buffer<float> values(count);
        cast(values.span());
        if (!window) display.window_ends = fitting_window(values.span(), display.quantity);
        for (std::size_t first = 0; first < count; first += pixels)
            shade_all(values.span().subspan(first, pixels), size, display,
                      {reinterpret_cast<glm::u8vec3*>(&out[3 * first]), pixels});
    };
    shape.push_back(3);
    return without_gil([&] { return filled<std::uint8_t>(study, 3 * count, on_gpu, false, paint); }).as_array(shape);
}

/// For each view: the source, first pixel, column step and row step; the matrix's columns; and whether it meets the
/// edge.
auto geometry(const Study& study, const Beams& beams, const ImageFields& image) {
    std::vector<std::tuple<std::array<Point, 4>, std::array<Point, 4>, bool, bool>> views;
    for (const Shot& shot : shots_of(study, beams, image)) {
        const Camera camera = camera_of(shot);
        const ProjectionMatrix matrix = camera.matrix();
        views.emplace_back(
            std::array{point_of(camera.source_mm), point_of(camera.first_pixel_mm), point_of(camera.column_step_mm),
                       point_of(camera.row_step_mm)},
            std::array{point_of(matrix[0]), point_of(matrix[1]), point_of(matrix[2]), point_of(matrix[3])},
            camera.parallel, reads_too_shallow(study, shot));
    }
    return views;
}

/// Each of `axes` is one of (z, y, x).
nb::object depth_volume(const Study& study, const ShotRequest& beam, std::string_view interpolation, bool on_gpu,
                        const std::array<std::size_t, 3>& axes) {
    const Shot shot = shot_of(study, beam, interpolation);
    const glm::ivec3 size = study.grid().size;
    Shape shape;
    std::vector<std::int64_t> strides;
    for (const std::size_t axis : axes) {
        shape.push_back(std::array{size.z, size.y, size.x}.at(axis));
        strides.push_back(std::array{size.y * size.x, size.x, 1}.at(axis));
    }
    const auto cast = [&](std::span<float> out) {
        Progress unseen;
        measure_grid(study, shot, study.grid(), study.engine().backend().preferred_voxel_block(), out, unseen);
    };
    return without_gil(
               [&] { return filled<float>(study, study.grid().voxel_count(), on_gpu, !study.compares(), cast); })
        .as_array(shape, strides.data());
}

using Row = std::array<double, 8>;

Row row_of(const RayPoint& point) {
    return {point.distance_mm, point.place_mm.x, point.place_mm.y, point.place_mm.z,
            point.hu,          point.density,    point.depth_mm,   point.other_depth_mm};
}

/// Its points, its entry and exit, its point in the isocenter plane, and its fault.
auto profile(const Study& study, const ShotRequest& beam, const std::array<double, 2>& offset_mm,
             std::string_view interpolation) {
    const Shot shot = shot_of(study, beam, interpolation);
    for (const double mm : offset_mm) require_within("offset", mm, -max_distance_mm, max_distance_mm);
    const RayProfile ray = without_gil([&] { return probe_ray(study, shot, {offset_mm[0], offset_mm[1]}); });
    std::vector<Row> rows(ray.points.size());
    std::ranges::transform(ray.points, rows.begin(), row_of);
    const auto if_any = [](const std::optional<RayPoint>& point) {
        return point ? std::optional(row_of(*point)) : std::nullopt;
    };
    return std::tuple(rows, if_any(ray.entry), if_any(ray.exit), row_of(ray.at_isocenter), ray.fault);
}

/// For each direction: its mean, maximum, minimum and spread, and why it is masked.
auto figures_of(std::span<const TargetDepth> depths) {
    std::pair<std::vector<std::array<float, 4>>, std::vector<std::string>> all;
    for (const TargetDepth& depth : depths) {
        all.first.push_back({value_mm(depth, Statistic::mean), value_mm(depth, Statistic::max),
                             value_mm(depth, Statistic::min), value_mm(depth, Statistic::spread)});
        all.second.push_back(depth.why_masked);
    }
    return all;
}

auto target_depths(const Study& study, const Beams& beams, std::string_view interpolation) {
    const std::vector<Shot> shots = shots_of(study, beams, {{1, 1}, {}, {}, interpolation});
    Progress unseen;
    return figures_of(without_gil([&] { return measure_target(study, shots, unseen); }));
}

auto angle_map(const Study& study, ShotRequest beam, const std::optional<std::vector<double>>& gantry_deg,
               const std::optional<std::vector<double>>& couch_deg, std::string_view interpolation) {
    beam.gantry_deg = {0}; // So that an arc will do.
    const Shot shot = shot_of(study, beam, interpolation);
    const ShotRequest ranges{gantry_deg.value_or(usual_gantry_deg()),
                             couch_deg.value_or(gantry_deg ? std::vector{shot.angles.couch_deg} : usual_couch_deg())};
    if (ranges.gantry_deg.empty() || ranges.couch_deg.empty()) throw UsageError("there is no angle");
    ranges.validate();
    Progress unseen;
    const AngleMap map =
        without_gil([&] { return measure_angles(study, shot, ranges.gantry_deg, ranges.couch_deg, unseen); });
    return std::tuple(map.gantry_deg, map.couch_deg, figures_of(map.depths));
}

nb::tuple surface(const Study& study, double level_hu) {
    Look{.level_hu = level_hu}.validate();
    const Engine& engine = study.engine();
    const auto mesh = std::make_shared<Mesh>(without_gil(
        [&] { return make_surface(engine.scenery()->values, level_hu, engine.crop(), study.machine()).mesh; }));
    return nb::make_tuple(
        Elements<float>{{mesh, mesh->vertices_mm.data()->data()}}.as_array({mesh->vertices_mm.size(), 3}),
        Elements<std::uint32_t>{{mesh, mesh->triangles.data()->data()}}.as_array({mesh->triangles.size(), 3}));
}

} // namespace

void bind_results(nb::module_& module) {
    define<9>(module, "render", &render);
    module.def("geometry", &geometry);
    module.def("depth_volume", &depth_volume);
    module.def("share_through_edge", [](const Study& study, const ShotRequest& beam) {
        return study.compares()
                   ? 0
                   : without_gil([&] { return share_through_edge(study, shot_of(study, beam, "linear")); });
    });
    module.def("profile", &profile);
    module.def("target_depths", &target_depths);
    define<5>(module, "angle_map", &angle_map);
    module.def("surface", &surface);
}

} // namespace raydepth::python
