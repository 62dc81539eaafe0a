#pragma once

#include "core/block.hpp"
#include "core/depth_stats.hpp"
#include "core/mask.hpp"
#include "core/names.hpp"
#include "core/occupancy.hpp"
#include "core/sight.hpp"
#include "core/voxel_sweep.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace raydepth {

/// Which textures the CUDA kernel reads.
enum class Layout : std::uint8_t {
    automatic, ///< Layered where memory and the device's limits allow.
    layered,   ///< Stacks of 2D layers for each axis, since bilinear fetches cost half of trilinear ones.
    lean,      ///< One 3D texture.
};
template <>
inline constexpr std::array names_of<Layout>{"auto", "layered", "lean"};

/// How to cast the rays of a picture.
struct Launch {
    Block block;
    bool draft = false; ///< Speed matters more than the accuracy contract.

    bool operator==(const Launch&) const = default;
};

/// Null where rays sum densities, as they do for a depth map or a radiograph.
using MaybeSight = std::shared_ptr<const Sight>;

/// Gives a launch's time in milliseconds once it has finished. It never waits.
using PendingTime = std::function<std::optional<double>()>;

/// An OpenGL buffer that a back end writes in place.
class SharedBuffer {
public:
    virtual ~SharedBuffer() = default;
};

/// A calibrated volume, ready to have rays cast through it.
class Backend {
public:
    virtual ~Backend() = default;

    virtual std::string device_name() const = 0;
    virtual BlockLimits limits() const = 0;
    /// What `--block auto` stands for, where `views` are cast together. `raydepth bench --blocks` checks it.
    virtual Block preferred_block(std::size_t views) const = 0;
    virtual VoxelBlock preferred_voxel_block() const = 0;
    /// How many views or directions to give it in one call. Fewer leave it idle, and more hold up a progress bar.
    virtual std::size_t preferred_batch() const = 0;
    virtual bool has_layers() const { return false; }
    /// Why layers that were wanted could not be made; otherwise empty.
    virtual std::string why_no_layers() const { return {}; }

    /// Fills `pixels` with each view in turn, row by row from the top, and returns the milliseconds spent casting.
    /// The views have one size and one interpolation. If `pixels` is empty they are cast for their time alone.
    /// Once `stop` is requested it may return early with pixels unwritten.
    virtual double cast(std::span<const RayField> views, const MaybeSight& sight, const Launch& launch,
                        std::span<float> pixels, const std::stop_token& stop) = 0;
    /// Queues one launch and returns at once. OpenGL commands issued afterwards see its result. The buffer is one that
    /// a back end on the same device has registered.
    virtual PendingTime cast(const RayField& rays, const MaybeSight& sight, const Launch& launch,
                             SharedBuffer& buffer) = 0;

    /// Like `cast`, with a ray to each point, x fastest.
    virtual double cast_to(const PointRays& beam, const PointGrid& points, VoxelBlock block, std::span<float> depth_mm,
                           const std::stop_token& stop) = 0;
    virtual void cast_to(const PointRays& beam, std::span<const Float3> points, std::span<float> depth_mm) = 0;
    /// The same for every voxel of the volume, by the sweep that plan_voxel_sweep gave.
    virtual double sweep(const PointRays& beam, std::span<const VoxelPyramid> pyramids, std::span<float> depth_mm) = 0;
    /// For each beam, the depths of the mask's voxels, of which there must be some.
    virtual std::vector<DepthStats> summarise(std::span<const PointRays> beams, const Mask& mask) = 0;

    /// Casts the rays with a clock on each block.
    virtual BlockMap map_blocks(const RayField& rays, const MaybeSight& sight, Block block,
                                const std::stop_token& stop) = 0;
    /// Empty on the CPU.
    virtual std::optional<Occupancy> occupancy(const RayField& /*rays*/, const Look& /*look*/, Block /*block*/) const {
        return {};
    }
    /// The size, in cells, of each lattice that blocks tile in place of the image. Empty where rays are cast one by
    /// one.
    virtual std::vector<glm::ivec2> lattices(const RayField& /*rays*/) const { return {}; }

    /// Registers a buffer of the current OpenGL context. Throws GpuError, saying why, where that is refused.
    virtual std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) = 0;
};

} // namespace raydepth
