#pragma once

#include "core/calibration.hpp"
#include "core/progress.hpp"
#include "core/shot.hpp"
#include "core/value_range.hpp"
#include "engine/machine.hpp"
#include "io/input.hpp"

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace raydepth {

/// A built-in table was to be applied to values that are evidently not HU.
class NotInHu : public Error {
public:
    explicit NotInHu(const NotHu& evidence);
    std::optional<Rescale> proposal;
};

/// A CT with its calibration, ready on a back end. The volume is uploaded once, here.
class Engine {
public:
    /// With BackendKind::automatic, whatever keeps the GPU from doing the job hands it to the CPU.
    Engine(const std::shared_ptr<const Volume>& volume, Calibration calibration, const Machine& machine);

    /// Reads the input while the GPU starts up.
    static Engine open(const io::Input& input, Calibration calibration, const Machine& machine, Progress& progress);

    /// The same CT with another calibration or layout. What neither changes is not done again.
    Engine rebuilt(Calibration calibration, const Machine& machine) const;
    /// The same CT on the CPU, for when the GPU has failed.
    Engine moved_to_cpu(std::string why) const;

    /// Fills `depth_mm` with each shot in turn, row by row from the top, and returns the milliseconds spent casting.
    double render(std::span<const Shot> shots, const Launch& launch, std::span<float> depth_mm,
                  const std::stop_token& stop = {}) const;
    double render(const Shot& shot, const Launch& launch, std::span<float> depth_mm,
                  const std::stop_token& stop = {}) const {
        return render({&shot, 1}, launch, depth_mm, stop);
    }
    std::vector<float> render(const Shot& shot) const;

    /// Registers a pixel buffer of the current OpenGL context, or throws GpuError. The result must not outlive this.
    std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) const { return backend_->share(gl_buffer); }
    /// Queues the one launch that fills a shared buffer.
    PendingTime render(const Shot& shot, const Launch& launch, SharedBuffer& buffer) const;

    Block preferred_block(std::size_t views = 1) const { return backend_->preferred_block(views); }
    /// Casts the rays for their time alone.
    double time_ms(const Shot& shot, Block block, const std::stop_token& stop = {}) const;
    BlockMap map_blocks(const Shot& shot, Block block, const std::stop_token& stop = {}) const;

    std::vector<glm::ivec2> lattices(const Shot& shot) const { return backend_->lattices(rays_of(shot)); }
    RayField rays_of(const Shot& shot) const { return ray_field(shot, volume_->grid); }

    /// The exact depth of one pixel.
    double probe_mm(const Shot& shot, glm::ivec2 pixel) const;

    const Volume& volume() const { return *volume_; }
    const Calibration& calibration() const { return calibration_; }
    const ValueRange& values() const { return values_; }
    const Backend& backend() const { return *backend_; }
    BackendKind backend_kind() const { return kind_; }
    /// Why the CPU is at work although the GPU was allowed; otherwise empty.
    const std::string& why_cpu() const { return why_cpu_; }
    /// Such as "cuda, layered, block 8x16".
    std::string describe(Block block) const;
    /// What a user should know about the volume and its calibration.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    Engine(std::shared_ptr<const Volume> volume, const ValueRange& values, Calibration calibration,
           const Machine& machine, const Backend* earlier);

    RayField checked_rays(const Shot& shot, Block block) const;

    std::shared_ptr<const Volume> volume_;
    Calibration calibration_;
    ValueRange values_;
    std::vector<std::string> notes_;
    std::unique_ptr<Backend> backend_;
    BackendKind kind_ = BackendKind::cpu;
    std::string why_cpu_;
};

} // namespace raydepth
