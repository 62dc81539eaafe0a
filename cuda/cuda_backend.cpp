#include "cuda/cuda_backend.hpp"

#include "cuda/depth_kernels.hpp"
#include "cuda/stream.hpp"
#include "cuda/volume_textures.hpp"
#include "cuda/voxel_depths.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <mutex>

namespace raydepth::cuda {
namespace {

class CudaBackend final : public Backend {
public:
    CudaBackend(const Volume& volume, const Levels& levels, int device, Layout layout, const CudaBackend* earlier)
        : device_(earlier != nullptr ? earlier->device_ : devices().at(device)), stream_(open_stream(device)),
          voxels_(earlier != nullptr && earlier->voxels_->holds_hu()
                      ? earlier->voxels_
                      : std::make_shared<const VoxelTexture>(volume, levels, device_, stream())),
          textures_(make_textures(levels, layout)), registers_{registers_of(false), registers_of(true)},
          voxel_depths_(view(), device) {}

    std::string device_name() const override { return device_.name; }
    BlockLimits limits() const override { return device_.limits; }
    /// A stack is bound by memory, and warps that stand upright read along the rows of a layer.
    Block preferred_block(std::size_t views) const override { return views > 1 ? Block(4, 16) : Block(8, 8); }
    VoxelBlock preferred_voxel_block() const override { return {4, 4, 4}; }
    std::size_t preferred_batch() const override { return 3 * std::size_t{max_views_per_launch}; }
    bool has_layers() const override { return view().layered; }
    std::string why_no_layers() const override { return why_no_layers_; }

    double cast(std::span<const RayField> views, const Launch& launch, std::span<float> depth_mm,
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
                const std::size_t pixels = some.size() * rows * width;
                const StreamTimer timer =
                    queue(some, shape(some.front(), launch.block, row, rows, image_.blank(pixels, stream())));
                image_.copy_to(depth_mm.empty() ? depth_mm : depth_mm.subspan((first * height + row) * width, pixels),
                               stream());
                total_ms += timer.wait_ms();
            }
        }
        return total_ms;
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

    BlockMap map_blocks(const RayField& rays, Block block, const std::stop_token& /*stop*/) override {
        const std::scoped_lock lock(image_mutex_);
        select();
        const glm::ivec2 image(rays.width, rays.height);
        BlockMap map = image_tiling(image, block);
        std::vector<unsigned> nanoseconds(map.microseconds.size());
        const DeviceBuffer<unsigned> clocks(nanoseconds.size());
        clocks.fill_bytes(0, clocks.size(), stream());
        check(launch_timed_depth(rays, view(),
                                 shape(rays, block, 0, image.y, image_.blank(map.block_of_pixel.size(), stream())),
                                 clocks.data()),
              "launching the depth kernel");
        clocks.copy_to(nanoseconds, stream());
        std::ranges::transform(nanoseconds, map.microseconds.begin(),
                               [](unsigned each) { return static_cast<float>(each) / 1000; });
        return map;
    }

    std::optional<Occupancy> occupancy(const RayField& rays, Block block) const override {
        select();
        int blocks = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, depth_kernel_for(rays.nearest, has_layers()),
                                                            block.x * block.y, 0),
              "asking for the kernel's occupancy");
        return Occupancy{.registers = registers_.at(rays.nearest ? 1 : 0),
                         .blocks = blocks,
                         .multiprocessors = device_.multiprocessors,
                         .most_warps = device_.threads_per_multiprocessor / warp_threads,
                         .most_blocks = device_.blocks_per_multiprocessor,
                         .most_registers = device_.registers_per_multiprocessor};
    }

    std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override;

    /// Each thread has its own current device.
    void select() const { check(cudaSetDevice(device_.index), "choosing the GPU"); }
    cudaStream_t stream() const { return stream_.get(); }
    const TextureView& view() const { return textures_.view(); }

    DepthLaunch shape(const RayField& rays, Block block, int first_row, int rows, float* device_depth_mm) const {
        const glm::ivec2 grid = grid_covering({rays.width, rows}, block);
        return {dim3(grid.x, grid.y), dim3(block.x, block.y), first_row, rows, device_depth_mm, stream()};
    }

    StreamTimer queue(std::span<const RayField> views, const DepthLaunch& launch) const {
        return {stream(), [&] { check(launch_depth(views, view(), launch), "launching the depth kernel"); }};
    }

private:
    VolumeTextures make_textures(const Levels& levels, Layout layout) {
        try {
            return {*voxels_, levels, layout != Layout::lean, device_, stream()};
        } catch (const GpuError& error) {
            if (layout != Layout::automatic) throw;
            why_no_layers_ = error.what();
            return {*voxels_, levels, false, device_, stream()};
        }
    }

    int registers_of(bool nearest) const {
        cudaFuncAttributes attributes{};
        check(cudaFuncGetAttributes(&attributes, depth_kernel_for(nearest, has_layers())), "loading the kernels");
        return attributes.numRegs;
    }

    Device device_;
    Stream stream_;
    std::shared_ptr<const VoxelTexture> voxels_;
    std::string why_no_layers_;
    VolumeTextures textures_;
    std::array<int, 2> registers_;
    VoxelDepths voxel_depths_;
    std::mutex image_mutex_;
    DeviceBuffer<float> image_;
};

/// An OpenGL pixel buffer that the kernel writes directly.
class InteropBuffer final : public SharedBuffer {
public:
    InteropBuffer(const CudaBackend& backend, unsigned gl_buffer) : backend_(&backend) {
        backend.select();
        check(cudaGraphicsGLRegisterBuffer(resource_.out(), gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
              "registering the OpenGL pixel buffer");
    }

    PendingTime cast(const RayField& rays, const Launch& launch) override {
        backend_->select();
        cudaGraphicsResource_t resource = resource_.get();
        check(cudaGraphicsMapResources(1, &resource, backend_->stream()), "mapping the pixel buffer");
        // The driver may move the buffer between frames, so its address is asked for each time.
        void* pixels = nullptr;
        std::size_t bytes = 0;
        check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource), "finding the pixel buffer");
        if (bytes < sizeof(float) * rays.width * rays.height)
            throw GpuError("the pixel buffer is smaller than the image");
        const auto timer = std::make_shared<StreamTimer>(backend_->queue(
            {&rays, 1}, backend_->shape(rays, launch.block, 0, rays.height, static_cast<float*>(pixels))));
        check(cudaGraphicsUnmapResources(1, &resource, backend_->stream()), "unmapping the pixel buffer");
        return [timer] { return timer->elapsed_ms(); };
    }

private:
    const CudaBackend* backend_;
    /// Unregistering also unmaps, should a frame fail half way.
    Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

std::unique_ptr<SharedBuffer> CudaBackend::share(unsigned gl_buffer) {
    return std::make_unique<InteropBuffer>(*this, gl_buffer);
}

} // namespace

std::unique_ptr<Backend> make_backend(const Volume& volume, const Levels& levels, int device, Layout layout,
                                      const Backend* earlier) {
    return std::make_unique<CudaBackend>(volume, levels, device, layout, dynamic_cast<const CudaBackend*>(earlier));
}

const TextureView& textures_of(const Backend& backend) {
    return dynamic_cast<const CudaBackend&>(backend).view();
}

} // namespace raydepth::cuda
