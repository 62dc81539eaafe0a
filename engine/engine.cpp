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

Engine::Engine(std::shared_ptr<const Volume> volume, Calibration calibration, const Machine& machine)
    : volume_(std::move(volume)), calibration_(std::move(calibration)), values_(survey(*volume_, calibration_)) {
    if (volume_->not_hu && calibration_.is_generic_hu_table()) throw NotInHu(*volume_->not_hu);
    DensityGrid density(*volume_, calibration_, values_);
    if (machine.backend != BackendKind::cpu) {
        try {
            backend_ = cuda::make_backend(density, machine.cuda_device, machine.layout);
            kind_ = BackendKind::cuda;
            return;
        } catch (const GpuError& error) {
            if (machine.backend == BackendKind::cuda) throw;
            why_cpu_ = error.what();
        }
    }
    backend_ = cpu::make_backend(std::move(density));
}

Engine Engine::open(const io::Input& input, Calibration calibration, const Machine& machine, Progress& progress) {
    // Nobody asks for this one's result: a GPU that cannot start fails again, and is reported, when it is used.
    std::future<void> starting;
    if (machine.backend != BackendKind::cpu)
        starting = std::async(std::launch::async, cuda::warm_up, machine.cuda_device);
    auto volume = std::make_shared<const Volume>(io::read_volume(input, progress));
    progress.begin("Calibrating", 0);
    try {
        return {std::move(volume), std::move(calibration), machine};
    } catch (const GpuError& error) {
        throw GpuError("CUDA cannot be used: {}. --backend cpu needs no GPU", error.what());
    } catch (Error& error) {
        error.set_subject(input.location);
        throw;
    }
}

Engine Engine::moved_to_cpu(std::string why) const {
    Engine moved(volume_, calibration_, {.backend = BackendKind::cpu});
    moved.why_cpu_ = std::move(why);
    return moved;
}

RayField Engine::checked_rays(const Shot& shot, const Launch& launch) const {
    shot.validate();
    if (const auto reason = why_illegal(launch.block, shot.size, backend_->limits()))
        throw UsageError("--block: {}", *reason);
    return ray_field(shot, volume_->grid);
}

double Engine::render(const Shot& shot, const Launch& launch, std::span<float> depth_mm,
                      const std::stop_token& stop) const {
    const RayField rays = checked_rays(shot, launch);
    if (depth_mm.size() != shot.pixel_count())
        throw UsageError("the image has {} pixels, and there is room for {}", shot.pixel_count(), depth_mm.size());
    return backend_->cast(rays, launch, depth_mm, stop);
}

std::vector<float> Engine::render(const Shot& shot) const {
    shot.validate();
    std::vector<float> depth_mm(shot.pixel_count());
    render(shot, {backend_->preferred_block()}, depth_mm);
    return depth_mm;
}

PendingTime Engine::render(const Shot& shot, const Launch& launch, SharedBuffer& buffer) const {
    return buffer.cast(checked_rays(shot, launch), launch);
}

double Engine::probe_mm(const Shot& shot, glm::ivec2 pixel) const {
    return reference_depth_mm(*volume_, calibration_, shot, pixel);
}

std::string Engine::describe(const Launch& launch) const {
    const Layout layout = backend_->has_layers() && launch.layout != Layout::lean ? Layout::layered : Layout::lean;
    return fmt::format("{}{}, block {}x{}", name_of(kind_),
                       kind_ == BackendKind::cuda ? std::string(", ") + name_of(layout) : "", launch.block.x,
                       launch.block.y);
}

std::vector<std::string> Engine::notes() const {
    std::vector<std::string> notes = volume_->notes;
    std::ranges::move(values_.warnings(calibration_), std::back_inserter(notes));
    if (const std::string why = backend_->why_no_layers(); !why.empty()) {
        notes.push_back(fmt::format("the GPU uses the lean layout, which is slower ({})", why));
    }
    return notes;
}

} // namespace raydepth
