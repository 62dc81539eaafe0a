#include "engine/engine.hpp"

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
               std::span<const Override> overrides)
    : Engine(volume, value_range(*volume), std::move(calibration), machine, overrides, nullptr) {}

Engine::Engine(std::shared_ptr<const Volume> volume, const ValueRange& values, Calibration calibration,
               const Machine& machine, std::span<const Override> overrides, const Backend* earlier)
    : volume_(std::move(volume)), calibration_(std::move(calibration)), values_(values),
      notes_(survey(*volume_, values_, calibration_)), why_cpu_(machine.gpu_failure) {
    if (volume_->not_hu && calibration_.is_generic_hu_table()) throw NotInHu(*volume_->not_hu);
    if (!overrides.empty()) overridden_ = overridden_densities(*volume_, calibration_, overrides);
    scan_edge_ = ScanEdge(medium(), medium_calibration());
    const Levels levels(medium_calibration(), overridden_ ? value_range(*overridden_) : values_);
    if (machine.backend != BackendKind::cpu && why_cpu_.empty()) {
        try {
            backend_ = cuda::make_backend(medium(), levels, machine.cuda_device, machine.layout,
                                          overridden_ ? nullptr : earlier);
            kind_ = BackendKind::cuda;
            if (const std::string why = backend_->why_no_layers(); !why.empty())
                notes_.push_back(fmt::format("the GPU uses the lean layout, which is slower ({})", why));
            return;
        } catch (const GpuError& error) {
            if (machine.backend == BackendKind::cuda) throw;
            why_cpu_ = error.what();
        }
    }
    backend_ = cpu::make_backend(DensityGrid(medium(), levels));
}

Engine Engine::rebuilt(Calibration calibration, const Machine& machine, std::span<const Override> overrides) const {
    return {volume_, values_, std::move(calibration), machine, overrides, backend_.get()};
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

double Engine::render(std::span<const Shot> shots, const Launch& launch, std::span<float> depth_mm,
                      const std::stop_token& stop) const {
    std::vector<RayField> views;
    std::size_t pixels = 0;
    for (const Shot& shot : shots) {
        if (shot.size != shots.front().size || shot.interpolation != shots.front().interpolation)
            throw UsageError("the views of a stack must have one size and one interpolation");
        views.push_back(checked_rays(shot, launch.block));
        pixels += shot.pixel_count();
    }
    if (depth_mm.size() != pixels) throw UsageError("there are {} pixels, and room for {}", pixels, depth_mm.size());
    return views.empty() ? 0 : backend_->cast(views, launch, depth_mm, stop);
}

std::vector<float> Engine::render(const Shot& shot) const {
    shot.validate();
    std::vector<float> depth_mm(shot.pixel_count());
    render(shot, {preferred_block()}, depth_mm);
    return depth_mm;
}

PendingTime Engine::render(const Shot& shot, const Launch& launch, SharedBuffer& buffer) const {
    return buffer.cast(checked_rays(shot, launch.block), launch);
}

double Engine::time_ms(const Shot& shot, Block block, const std::stop_token& stop) const {
    const RayField rays = checked_rays(shot, block);
    return backend_->cast({&rays, 1}, {block}, {}, stop);
}

BlockMap Engine::map_blocks(const Shot& shot, Block block, const std::stop_token& stop) const {
    return backend_->map_blocks(checked_rays(shot, block), block, stop);
}

double Engine::probe_mm(const Shot& shot, glm::ivec2 pixel) const {
    return reference_depth_mm(medium(), medium_calibration(), shot, pixel);
}

double Engine::probe_mm(const Segment& segment_mm, Interpolation interpolation) const {
    return reference_depth_mm(medium(), medium_calibration(), interpolation, segment_mm);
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
