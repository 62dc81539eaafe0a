#include "engine/engine.hpp"

#include "core/reference.hpp"
#include "cpu/cpu_backend.hpp"
#include "cuda/cuda_backend.hpp"

#include <future>

namespace raydepth {

NotInHu::NotInHu(const NotHu& evidence)
    : Error("the values are not HU: {}. Give --slope and --intercept that turn them into HU{}, or a --calibration file "
            "for these values",
            evidence.reason,
            evidence.proposal ? fmt::format(" (perhaps --slope {:g} --intercept {:g}; if they are HU, --intercept 0)",
                                            evidence.proposal->slope, evidence.proposal->intercept)
                              : ""),
      proposal(evidence.proposal) {}

Engine::Engine(const std::shared_ptr<const Volume>& volume, Calibration calibration, const Machine& machine)
    : Engine(volume, value_range(*volume), std::move(calibration), machine, nullptr) {}

Engine::Engine(std::shared_ptr<const Volume> volume, const ValueRange& values, Calibration calibration,
               const Machine& machine, const Backend* earlier)
    : volume_(std::move(volume)), calibration_(std::move(calibration)), values_(values),
      notes_(survey(*volume_, values_, calibration_)) {
    if (volume_->not_hu && calibration_.is_generic_hu_table()) throw NotInHu(*volume_->not_hu);
    const Levels levels(calibration_, values_);
    if (machine.backend != BackendKind::cpu) {
        try {
            backend_ = cuda::make_backend(*volume_, levels, machine.cuda_device, machine.layout, earlier);
            kind_ = BackendKind::cuda;
            if (const std::string why = backend_->why_no_layers(); !why.empty())
                notes_.push_back(fmt::format("the GPU uses the lean layout, which is slower ({})", why));
            return;
        } catch (const GpuError& error) {
            if (machine.backend == BackendKind::cuda) throw;
            why_cpu_ = error.what();
        }
    }
    backend_ = cpu::make_backend(DensityGrid(*volume_, levels));
}

Engine Engine::open(const io::Input& input, Calibration calibration, const Machine& machine, Progress& progress) {
    // Nobody asks for this one's result: a GPU that cannot start fails again, and is reported, when it is used.
    std::future<void> starting;
    if (machine.backend != BackendKind::cpu)
        starting = std::async(std::launch::async, cuda::warm_up, machine.cuda_device);
    const auto volume = std::make_shared<const Volume>(io::read_volume(input, progress));
    progress.begin("Calibrating", 0);
    try {
        return {volume, std::move(calibration), machine};
    } catch (const GpuError& error) {
        throw GpuError("CUDA cannot be used: {}. --backend cpu needs no GPU", error.what());
    } catch (Error& error) {
        error.set_subject(input.location);
        throw;
    }
}

Engine Engine::rebuilt(Calibration calibration, const Machine& machine) const {
    return {volume_, values_, std::move(calibration), machine, backend_.get()};
}

Engine Engine::moved_to_cpu(std::string why) const {
    Engine moved = rebuilt(calibration_, {.backend = BackendKind::cpu});
    moved.why_cpu_ = std::move(why);
    return moved;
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
    return reference_depth_mm(*volume_, calibration_, shot, pixel);
}

std::string Engine::describe(Block block) const {
    const Layout layout = backend_->has_layers() ? Layout::layered : Layout::lean;
    return fmt::format("{}{}, block {}x{}", name_of(kind_),
                       kind_ == BackendKind::cuda ? std::string(", ") + name_of(layout) : "", block.x, block.y);
}

} // namespace raydepth
