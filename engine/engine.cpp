#include "engine/engine.hpp"

#include "core/attenuation.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/cuda_backend.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace raydepth {

NotInHu::NotInHu(const NotHu& evidence)
    : Error("the values are not HU: {}. Give --slope and --intercept that turn them into HU{}, or a --calibration file "
            "for these values",
            evidence.reason,
            evidence.proposal ? fmt::format(" (perhaps --slope {:g} --intercept {:g}; if they are HU, --intercept 0)",
                                            evidence.proposal->slope, evidence.proposal->intercept)
                              : ""),
      proposal(evidence.proposal) {}

Engine::Engine(const std::shared_ptr<const Volume>& volume, Calibration calibration, const Machine& machine,
               Edits edits)
    : Engine(volume, value_range(*volume), std::move(calibration), machine, std::move(edits), nullptr) {}

Engine::Engine(std::shared_ptr<const Volume> volume, const ValueRange& values, Calibration calibration,
               const Machine& machine, Edits edits, const Engine* earlier)
    : volume_(std::move(volume)), edits_(std::move(edits)), machine_(machine), calibration_(std::move(calibration)),
      values_(values), notes_(survey(*volume_, values_, calibration_)),
      looks_(
          std::make_unique<Looks>(earlier != nullptr && earlier->body() == body() ? earlier->looks_.get() : nullptr)),
      why_cpu_(machine.gpu_failure) {
    if (volume_->not_hu && calibration_.is_generic_hu_table()) throw NotInHu(*volume_->not_hu);
    if (!edits_.overrides.empty()) overridden_ = overridden_densities(*volume_, calibration_, edits_.overrides);
    scan_edge_ = ScanEdge(medium(), medium_calibration(), crop());
    if (machine.backend != BackendKind::cpu && why_cpu_.empty()) {
        try {
            kind_ = BackendKind::cuda;
            backend_ = make_backend(calibration_, overridden_, earlier);
            if (const std::string why = backend_->why_no_layers(); !why.empty())
                notes_.push_back(fmt::format("the GPU uses the lean layout, which is slower ({})", why));
            return;
        } catch (const GpuError& error) {
            if (machine.backend == BackendKind::cuda) throw;
            why_cpu_ = error.what();
        }
    }
    kind_ = BackendKind::cpu;
    backend_ = make_backend(calibration_, overridden_, nullptr);
}

std::unique_ptr<Backend> Engine::make_backend(const Calibration& calibration, const std::optional<Volume>& overridden,
                                              const Engine* earlier) const {
    const Volume& voxels = overridden ? *overridden : *volume_;
    const Levels levels =
        overridden ? Levels(Calibration::identity(), value_range(voxels)) : Levels(calibration, values_);
    if (kind_ == BackendKind::cpu) return cpu::make_backend(DensityGrid(voxels, levels, crop()));
    return cuda::make_backend(voxels, levels, crop(), machine_.cuda_device, machine_.layout,
                              overridden || earlier == nullptr ? nullptr : earlier->backend_.get());
}

Engine Engine::rebuilt(Calibration calibration, const Machine& machine, Edits edits) const {
    return {volume_, values_, std::move(calibration), machine, std::move(edits), this};
}

const Mask* Engine::body() const {
    const auto found = std::ranges::find_if(edits_.overrides, &Override::outside);
    return found == edits_.overrides.end() ? nullptr : found->mask.get();
}

std::shared_ptr<const Scenery> Engine::scenery() const {
    return looks_->scenery([&] { return std::make_shared<const Scenery>(*volume_, values_, body()); });
}

std::unique_ptr<Backend> Engine::make_attenuating(double energy_kev) const {
    const Calibration table = attenuation_table(energy_kev);
    if (edits_.overrides.empty()) return make_backend(table, {}, this);
    return make_backend(table, overridden_densities(*volume_, table, edits_.overrides), this);
}

Engine::Caster Engine::caster_for(const Look& look) const {
    if (look.samples_hu()) return {backend_, looks_->sight(scenery(), look, crop())};
    // Values that are not HU say nothing of what is bone, so each voxel is water of its density.
    if (look.mode == Mode::depth || volume_->not_hu || calibration_.is_identity()) return {backend_};
    return {looks_->attenuating(look.energy_kev, [&] { return make_attenuating(look.energy_kev); })};
}

const Calibration& Engine::medium_calibration() const {
    static const Calibration identity = Calibration::identity();
    return overridden_ ? identity : calibration_;
}

RayField Engine::checked_rays(const Shot& shot, Block block) const {
    shot.validate();
    if (const auto reason = why_illegal(block, shot.size, backend_->limits())) throw UsageError("--block: {}", *reason);
    return rays_of(shot);
}

double Engine::render(std::span<const Shot> shots, const Launch& launch, std::span<float> pixels,
                      const std::stop_token& stop) const {
    std::vector<RayField> views;
    std::size_t count = 0;
    for (const Shot& shot : shots) {
        const Shot& first = shots.front();
        if (shot.size != first.size || shot.interpolation != first.interpolation || shot.look != first.look)
            throw UsageError("the views of a stack must have one size, one interpolation and one mode");
        views.push_back(checked_rays(shot, launch.block));
        count += shot.pixel_count();
    }
    if (pixels.size() != count) throw UsageError("there are {} pixels, and room for {}", count, pixels.size());
    if (views.empty()) return 0;
    const auto [backend, sight] = caster_for(shots.front().look);
    return backend->cast(views, sight, launch, pixels, stop);
}

std::vector<float> Engine::render(const Shot& shot) const {
    shot.validate();
    std::vector<float> pixels(shot.pixel_count());
    render(shot, {preferred_block()}, pixels);
    return pixels;
}

PendingTime Engine::render(const Shot& shot, const Launch& launch, SharedBuffer& buffer) const {
    const RayField rays = checked_rays(shot, launch.block);
    const auto [backend, sight] = caster_for(shot.look);
    return backend->cast(rays, sight, launch, buffer);
}

double Engine::time_ms(const Shot& shot, Block block, const std::stop_token& stop) const {
    const RayField rays = checked_rays(shot, block);
    const auto [backend, sight] = caster_for(shot.look);
    return backend->cast({&rays, 1}, sight, {block}, {}, stop);
}

BlockMap Engine::map_blocks(const Shot& shot, Block block, const std::stop_token& stop) const {
    const RayField rays = checked_rays(shot, block);
    const auto [backend, sight] = caster_for(shot.look);
    return backend->map_blocks(rays, sight, block, stop);
}

std::vector<glm::ivec2> Engine::lattices(const Shot& shot) const {
    return shot.look.samples_hu() ? std::vector<glm::ivec2>() : backend_->lattices(rays_of(shot));
}

std::optional<Occupancy> Engine::occupancy(const Shot& shot, Block block) const {
    return backend_->occupancy(rays_of(shot), shot.look, block);
}

double Engine::probe_mm(const Shot& shot, glm::ivec2 pixel) const {
    return probe_mm(segment_through(shot, shot.offset_mm(pixel)), shot.interpolation);
}

double Engine::probe_mm(const Segment& segment_mm, Interpolation interpolation) const {
    return reference_depth_mm(medium(), medium_calibration(), interpolation, segment_mm, edits_.crop);
}

std::optional<VoxelValues> Engine::voxel_at(const glm::dvec3& point_mm) const {
    const std::optional<glm::ivec3> voxel = volume_->grid.voxel_at(point_mm);
    if (!voxel) return std::nullopt;
    return VoxelValues{volume_->value_at(*voxel), density_at(*voxel)};
}

bool Engine::sweeps(const Shot& shot, const Grid& points) const {
    return points == volume_->grid && !plan_voxel_sweep(point_rays(shot, points), points.box()).empty();
}

double Engine::depth_to(const Shot& shot, const Grid& points, VoxelBlock block, std::span<float> depth_mm,
                        Progress& progress, const std::stop_token& stop) const {
    shot.validate();
    if (const auto reason = why_illegal(block, points.size, backend_->limits()))
        throw UsageError("--block: {}", *reason);
    if (!depth_mm.empty() && depth_mm.size() != points.voxel_count())
        throw UsageError("there are {} voxels, and room for {}", points.voxel_count(), depth_mm.size());
    const PointRays beam = point_rays(shot, volume_->grid);
    if (points == volume_->grid) {
        progress.begin("Sweeping", 0);
        if (const auto pyramids = plan_voxel_sweep(beam, points.box()); !pyramids.empty())
            return backend_->sweep(beam, pyramids, depth_mm);
    }

    // In bands of whole blocks, each worth about a batch of small images.
    const std::size_t band_points = backend_->preferred_batch() << 18;
    const int band = block.z * static_cast<int>(std::clamp<std::size_t>(band_points / points.slice_voxels() / block.z,
                                                                        1, max_voxels_per_axis));
    progress.begin("Casting a ray to each voxel", grid_covering(points.size.z, band));
    double total_ms = 0;
    for (int first = 0; first < points.size.z; first += band) {
        const PointGrid some = point_grid(points, volume_->grid).planes(first, band);
        total_ms += backend_->cast_to(
            beam, some, block,
            depth_mm.empty() ? depth_mm : depth_mm.subspan(first * points.slice_voxels(), some.count()), stop);
        progress.advance();
    }
    return total_ms;
}

std::vector<float> Engine::depth_to(const Shot& shot, std::span<const Float3> points) const {
    shot.validate();
    std::vector<float> depth_mm(points.size());
    backend_->cast_to(point_rays(shot, volume_->grid).one_by_one(), points, depth_mm);
    return depth_mm;
}

std::vector<DepthStats> Engine::summarise(std::span<const Shot> shots, const Mask& mask) const {
    std::vector<PointRays> beams;
    for (const Shot& shot : shots) {
        shot.validate();
        beams.push_back(point_rays(shot, volume_->grid).one_by_one());
    }
    return backend_->summarise(beams, mask);
}

std::string Engine::describe(const std::string& block) const {
    const Layout layout = backend_->has_layers() ? Layout::layered : Layout::lean;
    return fmt::format("{}{}{}{}", name_of(kind_),
                       kind_ == BackendKind::cuda ? std::string(", ") + name_of(layout) : "",
                       block.empty() ? "" : ", block ", block);
}

} // namespace raydepth
