#include "cuda/cuda_backend.hpp"

#include "cuda/depth_kernels.hpp"
#include "cuda/interop_buffer.hpp"
#include "cuda/sight_textures.hpp"
#include "cuda/stream.hpp"
#include "cuda/volume_textures.hpp"
#include "cuda/voxel_depths.hpp"

#include <algorithm>
#include <mutex>

namespace raydepth::cuda {
namespace {

Device device_at(int index) {
    const std::vector<Device> all = devices();
    if (index < 0 || index >= std::ssize(all))
        throw UsageError("there is no GPU {}; they run from 0 to {}", index, all.size() - 1);
    return all[index];
}

class CudaBackend final : public Backend {
public:
    CudaBackend(const Volume& volume, const Levels& levels, const VoxelBox& crop, int device, Layout layout,
                const CudaBackend* earlier)
        : device_(earlier != nullptr ? earlier->device_ : device_at(device)), stream_(open_stream(device)),
          voxels_(earlier != nullptr && earlier->voxels_->holds_hu()
                      ? earlier->voxels_
                      : std::make_shared<const VoxelTexture>(volume, levels, device_, stream())),
          textures_(make_textures(levels, crop, layout)), voxel_depths_(view(), device),
          sights_(sights_after(earlier)) {
        for (const bool nearest : {false, true}) registers_of(depth_kernel(view(), nearest));
    }

    std::string device_name() const override { return device_.name; }
    BlockLimits limits() const override { return device_.limits; }
    /// A stack is bound by memory, and warps that stand upright read along the rows of a layer.
    Block preferred_block(std::size_t views) const override { return views > 1 ? Block(4, 16) : Block(8, 8); }
    VoxelBlock preferred_voxel_block() const override { return {4, 4, 4}; }
    std::size_t preferred_batch() const override { return 3 * std::size_t{max_views_per_launch}; }
    bool has_layers() const override { return view().layered; }
    std::string why_no_layers() const override { return why_no_layers_; }

    double cast(std::span<const RayField> views, const MaybeSight& sight, const Launch& launch, std::span<float> pixels,
                const std::stop_token& stop) override {
        const std::scoped_lock lock(image_mutex_);
        select();
        const int width = views.front().width, height = views.front().height;
        const std::size_t batch = std::clamp(max_launch_rays / width / height, 1, max_views_per_launch);
        const int band_rows = std::min(height, max_launch_rays / width);
        double total_ms = 0;
        for (std::size_t first = 0; first < views.size(); first += batch) {
            const std::span<const RayField> some = views.subspan(first, std::min(batch, views.size() - first));
            for (int row = 0; row < height && !stop.stop_requested(); row += band_rows) {
                const int rows = std::min(band_rows, height - row);
                const std::size_t count = some.size() * rows * width;
                const StreamTimer timer =
                    queue(some, sight, shape(some.front(), launch.block, row, rows, image_.blank(count, stream())));
                image_.copy_to(pixels.empty() ? pixels : pixels.subspan((first * height + row) * width, count),
                               stream());
                total_ms += timer.wait_ms();
            }
        }
        return total_ms;
    }

    PendingTime cast(const RayField& rays, const MaybeSight& sight, const Launch& launch,
                     SharedBuffer& buffer) override {
        select();
        const auto timer = dynamic_cast<InteropBuffer&>(buffer).mapped(
            static_cast<std::size_t>(rays.width) * rays.height, stream(), [&](float* pixels) {
                return std::make_shared<StreamTimer>(
                    queue({&rays, 1}, sight, shape(rays, launch.block, 0, rays.height, pixels)));
            });
        return [timer] { return timer->elapsed_ms(); };
    }

    double cast_to(const PointRays& beam, const PointGrid& points, VoxelBlock block, std::span<float> depth_mm,
                   const std::stop_token& stop) override {
        return voxel_depths_.cast_to(beam, points, block, depth_mm, stop);
    }
    void cast_to(const PointRays& beam, std::span<const Float3> points, std::span<float> depth_mm) override {
        voxel_depths_.cast_to(beam, points, depth_mm);
    }
    double sweep(const PointRays& beam, std::span<const VoxelPyramid> pyramids, std::span<float> depth_mm) override {
        return voxel_depths_.sweep(beam, pyramids, depth_mm);
    }
    std::vector<DepthStats> summarise(std::span<const PointRays> beams, const Mask& mask) override {
        return voxel_depths_.summarise(beams, mask);
    }

    BlockMap map_blocks(const RayField& rays, const MaybeSight& sight, Block block,
                        const std::stop_token& /*stop*/) override {
        const std::scoped_lock lock(image_mutex_);
        select();
        const glm::ivec2 image(rays.width, rays.height);
        BlockMap map = image_tiling(image, block);
        std::vector<unsigned> nanoseconds(map.microseconds.size());
        const DeviceBuffer<unsigned> clocks(nanoseconds.size());
        clocks.fill_bytes(0, clocks.size(), stream());
        ImageLaunch launch = shape(rays, block, 0, image.y, image_.blank(map.block_of_pixel.size(), stream()));
        launch.nanoseconds = clocks.data();
        queue({&rays, 1}, sight, launch);
        clocks.copy_to(nanoseconds, stream());
        std::ranges::transform(nanoseconds, map.microseconds.begin(),
                               [](unsigned each) { return static_cast<float>(each) / 1000; });
        return map;
    }

    std::optional<Occupancy> occupancy(const RayField& rays, const Look& look, Block block) const override {
        select();
        const ImageKernel kernel = look.samples_hu() ? sight_kernel({{look.mode, look.by_depth}}, view(), rays.nearest)
                                                     : depth_kernel(view(), rays.nearest);
        int blocks = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel.address, block.x * block.y, 0),
              "asking for the kernel's occupancy");
        return Occupancy{.registers = registers_of(kernel),
                         .blocks = blocks,
                         .multiprocessors = device_.multiprocessors,
                         .most_warps = device_.threads_per_multiprocessor / warp_threads,
                         .most_blocks = device_.blocks_per_multiprocessor,
                         .most_registers = device_.registers_per_multiprocessor};
    }

    std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override {
        select();
        return std::make_unique<InteropBuffer>(gl_buffer);
    }

    const TextureView& view() const { return textures_.view(); }

private:
    /// Each thread has its own current device.
    void select() const { check(cudaSetDevice(device_.index), "choosing the GPU"); }
    cudaStream_t stream() const { return stream_.get(); }

    ImageLaunch shape(const RayField& rays, Block block, int first_row, int rows, float* device_pixels) const {
        const glm::ivec2 grid = grid_covering({rays.width, rows}, block);
        return {dim3(grid.x, grid.y), dim3(block.x, block.y), first_row, rows, device_pixels, stream()};
    }

    StreamTimer queue(std::span<const RayField> views, const MaybeSight& sight, ImageLaunch launch) {
        if (!sight && views.size() > 1)
            return {stream(), [&] { check(launch_depth_stack(views, view(), launch), "launching the kernel"); }};
        const std::scoped_lock lock(sight_mutex_);
        const bool nearest = views.front().nearest;
        const ImageKernel kernel =
            sight ? sight_kernel(sights_.hold(sight, stream()), view(), nearest) : depth_kernel(view(), nearest);
        if (sight) registers_of(kernel);
        return {stream(), [&] {
                    for (const RayField& rays : views) {
                        check(kernel.launch(rays, launch), "launching the kernel");
                        launch.pixels += static_cast<std::size_t>(rays.width) * launch.rows;
                    }
                }};
    }

    VolumeTextures make_textures(const Levels& levels, const VoxelBox& crop, Layout layout) {
        try {
            return {*voxels_, levels, crop, layout != Layout::lean, device_, stream()};
        } catch (const GpuError& error) {
            if (layout != Layout::automatic) throw;
            why_no_layers_ = error.what();
            return {*voxels_, levels, crop, false, device_, stream()};
        }
    }

    static SightTextures sights_after(const CudaBackend* earlier) {
        if (earlier == nullptr) return SightTextures(nullptr);
        const std::scoped_lock lock(earlier->sight_mutex_);
        return SightTextures(&earlier->sights_);
    }

    /// Asking also loads the kernel, which would otherwise be timed as part of its first launch.
    static int registers_of(const ImageKernel& kernel) {
        cudaFuncAttributes attributes{};
        check(cudaFuncGetAttributes(&attributes, kernel.address), "loading the kernels");
        return attributes.numRegs;
    }

    Device device_;
    Stream stream_;
    std::shared_ptr<const VoxelTexture> voxels_;
    std::string why_no_layers_;
    VolumeTextures textures_;
    VoxelDepths voxel_depths_;
    std::mutex image_mutex_;
    DeviceBuffer<float> image_;
    mutable std::mutex sight_mutex_;
    SightTextures sights_;
};

} // namespace

std::unique_ptr<Backend> make_backend(const Volume& volume, const Levels& levels, const VoxelBox& crop, int device,
                                      Layout layout, const Backend* earlier) {
    return std::make_unique<CudaBackend>(volume, levels, crop, device, layout,
                                         dynamic_cast<const CudaBackend*>(earlier));
}

const TextureView& textures_of(const Backend& backend) {
    return dynamic_cast<const CudaBackend&>(backend).view();
}

} // namespace raydepth::cuda
