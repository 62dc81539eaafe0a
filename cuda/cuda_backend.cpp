#include "cuda/cuda_backend.hpp"

#include "cuda/volume_textures.hpp"

#include <cuda_gl_interop.h>

#include <algorithm>
#include <mutex>

namespace raydepth::cuda {
namespace {

/// A display's watchdog kills launches that last seconds, so a larger image than any screen is cast in bands.
constexpr int max_band_rays = 1 << 24;

/// Two events around a launch.
struct LaunchTimer {
    Event start;
    Event finish;

    LaunchTimer() {
        check(cudaEventCreate(start.out()), "creating an event");
        check(cudaEventCreate(finish.out()), "creating an event");
    }

    std::optional<double> elapsed_ms() const {
        float ms = 0;
        const cudaError_t status = cudaEventElapsedTime(&ms, start.get(), finish.get());
        if (!succeeded(status) && status == cudaErrorNotReady) return std::nullopt;
        check(status, "casting rays");
        return ms;
    }
};

Stream open_stream(int device) {
    warm_up(device);
    Stream stream;
    check(cudaStreamCreateWithFlags(stream.out(), cudaStreamNonBlocking), "creating a stream");
    return stream;
}

class CudaBackend final : public Backend {
public:
    CudaBackend(const DensityGrid& density, int device, Layout layout)
        : device_(devices().at(device)), stream_(open_stream(device)), textures_(density, device_, stream_.get()) {
        check(limit_block_threads(device_.limits.threads), "loading the kernels");
        try {
            if (layout != Layout::lean) textures_.add_layers(device_, stream_.get());
        } catch (const GpuError& error) {
            if (layout == Layout::layered) throw;
            why_no_layers_ = error.what();
        }
    }

    std::string device_name() const override { return device_.name; }
    BlockLimits limits() const override { return device_.limits; }
    Block preferred_block() const override { return {8, 16}; }
    bool has_layers() const override { return textures_.has_layers(); }
    std::string why_no_layers() const override { return why_no_layers_; }

    double cast(const RayField& rays, const Launch& launch, std::span<float> depth_mm,
                const std::stop_token& stop) override {
        const std::scoped_lock lock(band_mutex_);
        select();
        const int band_rows = std::min(rays.height, max_band_rays / rays.width);
        const std::size_t row_bytes = rays.width * sizeof(float);
        float* band = band_memory(band_rows * row_bytes);
        double total_ms = 0;
        for (int row = 0; row < rays.height && !stop.stop_requested(); row += band_rows) {
            const int rows = std::min(band_rows, rays.height - row);
            // Memory that is used again would hide an unwritten pixel behind an earlier picture. These bytes are NaN.
            check(cudaMemsetAsync(band, 0xFF, rows * row_bytes, stream()), "clearing the image");
            const PendingTime time = queue(rays, launch, row, rows, band);
            check(cudaMemcpyAsync(&depth_mm[static_cast<std::size_t>(row) * rays.width], band, rows * row_bytes,
                                  cudaMemcpyDeviceToHost, stream()),
                  "reading the image back");
            check(cudaStreamSynchronize(stream()), "casting rays");
            total_ms += time().value_or(0);
        }
        return total_ms;
    }

    std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) override;

    /// Each thread has its own current device.
    void select() const { check(cudaSetDevice(device_.index), "choosing the GPU"); }
    cudaStream_t stream() const { return stream_.get(); }

    PendingTime queue(const RayField& rays, const Launch& launch, int first_row, int rows,
                      float* device_depth_mm) const {
        const glm::ivec2 grid = grid_covering({rays.width, rows}, launch.block);
        const DepthLaunch shape{.grid = dim3(grid.x, grid.y),
                                .block = dim3(launch.block.x, launch.block.y),
                                .layered = has_layers() && launch.layout != Layout::lean,
                                .first_row = first_row,
                                .rows = rows,
                                .depth_mm = device_depth_mm};
        const auto timer = std::make_shared<LaunchTimer>();
        check(cudaEventRecord(timer->start.get(), stream()), "timing a launch");
        check(launch_depth(rays, textures_.view(), shape, stream()), "launching the depth kernel");
        check(cudaEventRecord(timer->finish.get(), stream()), "timing a launch");
        return [timer] { return timer->elapsed_ms(); };
    }

private:
    float* band_memory(std::size_t bytes) {
        if (bytes > band_bytes_) {
            band_bytes_ = 0;
            band_ = {};
            check(cudaMalloc(band_.out(), bytes), "making room for the image");
            band_bytes_ = bytes;
        }
        return static_cast<float*>(band_.get());
    }

    Device device_;
    Stream stream_;
    VolumeTextures textures_;
    std::string why_no_layers_;
    std::mutex band_mutex_;
    DeviceMemory band_;
    std::size_t band_bytes_ = 0;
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
        PendingTime time = backend_->queue(rays, launch, 0, rays.height, static_cast<float*>(pixels));
        check(cudaGraphicsUnmapResources(1, &resource, backend_->stream()), "unmapping the pixel buffer");
        return time;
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

std::unique_ptr<Backend> make_backend(const DensityGrid& density, int device, Layout layout) {
    return std::make_unique<CudaBackend>(density, device, layout);
}

} // namespace raydepth::cuda
