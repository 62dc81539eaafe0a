#pragma once

#include "core/backend.hpp"
#include "cuda/check.hpp"

#include <cuda_gl_interop.h>

namespace raydepth::cuda {

/// An OpenGL pixel buffer that a kernel writes directly. It belongs to the device that is current when it is made.
class InteropBuffer final : public SharedBuffer {
public:
    explicit InteropBuffer(unsigned gl_buffer) {
        check(cudaGraphicsGLRegisterBuffer(resource_.out(), gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
              "registering the OpenGL pixel buffer");
    }

    /// Returns `queue(pixels)`, which must write `count` of them on `stream`.
    template <class Queue>
    auto mapped(std::size_t count, cudaStream_t stream, Queue queue) {
        cudaGraphicsResource_t resource = resource_.get();
        check(cudaGraphicsMapResources(1, &resource, stream), "mapping the pixel buffer");
        // The driver may move the buffer between frames, so its address is asked for each time.
        void* pixels = nullptr;
        std::size_t bytes = 0;
        check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource), "finding the pixel buffer");
        if (bytes < sizeof(float) * count) throw GpuError("the pixel buffer is smaller than the image");
        auto result = queue(static_cast<float*>(pixels));
        check(cudaGraphicsUnmapResources(1, &resource, stream), "unmapping the pixel buffer");
        return result;
    }

private:
    /// Unregistering also unmaps, should a frame fail half way.
    Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
};

} // namespace raydepth::cuda
