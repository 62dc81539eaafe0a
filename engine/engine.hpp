#pragma once

#include "core/calibration.hpp"
#include "core/contract.hpp"
#include "core/overrides.hpp"
#include "core/progress.hpp"
#include "core/reference.hpp"
#include "core/scan_edge.hpp"
#include "core/shot.hpp"
#include "core/value_range.hpp"
#include "engine/looks.hpp"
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

struct VoxelValues {
    double hu;
    double density;
};

/// What a user has done to the CT.
struct Edits {
    std::vector<Override> overrides;
    std::optional<VoxelBox> crop; ///< Outside it there is nothing.

    bool operator==(const Edits&) const = default;
};

/// A CT with its calibration, ready on a back end. The volume is uploaded once, here.
/// On a GPU, the spans that images and grids of depths are written to may be in its memory.
class Engine {
public:
    /// With BackendKind::automatic, whatever keeps the GPU from doing the job hands it to the CPU.
    Engine(const std::shared_ptr<const Volume>& volume, Calibration calibration, const Machine& machine,
           Edits edits = {});

    /// The same CT with another calibration, layout or edits. What they do not change is not done again.
    Engine rebuilt(Calibration calibration, const Machine& machine, Edits edits = {}) const;

    /// Fills `pixels` with each shot in turn, row by row from the top, and returns the milliseconds spent casting. A
    /// pixel holds the Quantity of the shot's look.
    double render(std::span<const Shot> shots, const Launch& launch, std::span<float> pixels,
                  const std::stop_token& stop = {}) const;
    double render(const Shot& shot, const Launch& launch, std::span<float> pixels,
                  const std::stop_token& stop = {}) const {
        return render({&shot, 1}, launch, pixels, stop);
    }
    std::vector<float> render(const Shot& shot) const;

    /// Fills `depth_mm`, x fastest, with the depth from the shot's source to each voxel centre of `points`, and returns
    /// the milliseconds spent. The volume's own grid is swept where that is possible. With no `depth_mm`, it only
    /// times.
    double depth_to(const Shot& shot, const Grid& points, VoxelBlock block, std::span<float> depth_mm,
                    Progress& progress, const std::stop_token& stop = {}) const;
    /// Whether that takes the sweep, which has its own blocks.
    bool sweeps(const Shot& shot, const Grid& points) const;
    /// The same for a list of points in the volume's index space.
    std::vector<float> depth_to(const Shot& shot, std::span<const Float3> points) const;
    /// For each shot, the depths of the voxels of a mask that is not empty.
    std::vector<DepthStats> summarise(std::span<const Shot> shots, const Mask& mask) const;

    /// Registers a pixel buffer of the current OpenGL context, or throws GpuError. The result must not outlive this.
    std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) const { return backend_->share(gl_buffer); }
    /// Queues the one launch that fills a shared buffer.
    PendingTime render(const Shot& shot, const Launch& launch, SharedBuffer& buffer) const;

    Block preferred_block(std::size_t views = 1) const { return backend_->preferred_block(views); }
    /// Casts the rays for their time alone.
    double time_ms(const Shot& shot, Block block, const std::stop_token& stop = {}) const;
    BlockMap map_blocks(const Shot& shot, Block block, const std::stop_token& stop = {}) const;

    /// See Backend.
    std::vector<glm::ivec2> lattices(const Shot& shot) const;
    std::optional<Occupancy> occupancy(const Shot& shot, Block block) const;
    RayField rays_of(const Shot& shot) const { return ray_field(shot, volume_->grid); }

    /// The exact depth of one pixel.
    double probe_mm(const Shot& shot, glm::ivec2 pixel) const;

    /// The exact depth along any segment of patient space.
    double probe_mm(const Segment& segment_mm, Interpolation interpolation) const;
    /// The voxel's own value in the CT, and its density after any override. Outside the volume there is none.
    std::optional<VoxelValues> voxel_at(const glm::dvec3& point_mm) const;
    double density_at(const glm::ivec3& voxel) const {
        return crop().contains(voxel) ? medium_calibration().density(medium().value_at(voxel)) : 0;
    }

    const Volume& volume() const { return *volume_; }
    VoxelBox crop() const { return edits_.crop.value_or(volume_->grid.box()); }
    const Edits& edits() const { return edits_; }
    /// The CT's own values, but for what lies outside a body. They are prepared when first wanted.
    std::shared_ptr<const Scenery> scenery() const;
    const ScanEdge& scan_edge() const { return scan_edge_; }
    /// Either the volume with its calibration, or the densities that overrides made of them.
    const Volume& medium() const { return overridden_ ? *overridden_ : *volume_; }
    const Calibration& medium_calibration() const;
    const Calibration& calibration() const { return calibration_; }
    const ValueRange& values() const { return values_; }
    const Backend& backend() const { return *backend_; }
    BackendKind backend_kind() const { return kind_; }
    /// Why the CPU is at work although the GPU was allowed; otherwise empty.
    const std::string& why_cpu() const { return why_cpu_; }
    /// Such as "cuda, layered, block 8x16".
    std::string describe(const std::string& block) const;
    /// What a user should know about the volume and its calibration.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    Engine(std::shared_ptr<const Volume> volume, const ValueRange& values, Calibration calibration,
           const Machine& machine, Edits edits, const Engine* earlier);

    /// What casts the rays of one look.
    struct Caster {
        std::shared_ptr<Backend> backend;
        MaybeSight sight;
    };
    Caster caster_for(const Look& look) const;
    std::unique_ptr<Backend> make_attenuating(double energy_kev) const;
    /// On the kind of back end that is in use. `overridden`, if set, holds what the calibration gives.
    std::unique_ptr<Backend> make_backend(const Calibration& calibration, const std::optional<Volume>& overridden,
                                          const Engine* earlier) const;
    const Mask* body() const;
    RayField checked_rays(const Shot& shot, Block block) const;

    std::shared_ptr<const Volume> volume_;
    Edits edits_;
    Machine machine_;
    std::optional<Volume> overridden_;
    Calibration calibration_;
    ValueRange values_;
    std::vector<std::string> notes_;
    ScanEdge scan_edge_;
    std::shared_ptr<Backend> backend_;
    std::unique_ptr<Looks> looks_;
    BackendKind kind_ = BackendKind::cpu;
    std::string why_cpu_;
};

} // namespace raydepth
