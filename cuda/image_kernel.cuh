#pragma once

// The one launch of every mode. A Pixel is a function of the rays, a column and a row.

#include "core/block.hpp"
#include "cuda/image_launch.hpp"

#include <cuda/std/chrono>

namespace raydepth::cuda {

/// A thread for each pixel. The bound caps registers so that any block of up to 1024 threads can be launched.
template <class Pixel, bool Timed>
__global__ void __launch_bounds__(max_block_threads)
    image_kernel(const __grid_constant__ RayField rays, const __grid_constant__ Pixel pixel, int first_row, int rows,
                 float* pixels, unsigned* nanoseconds) {
    using Clock = ::cuda::std::chrono::system_clock;
    const int column = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    const int row = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
    // The guard: the grid is rounded up to whole blocks, so the last ones overhang the image.
    if (column >= rays.width || row >= rows) return;
    const Clock::time_point start = Timed ? Clock::now() : Clock::time_point();
    pixels[row * rays.width + column] = pixel(rays, column, first_row + row);
    if constexpr (Timed) {
        atomicMax(&nanoseconds[blockIdx.y * gridDim.x + blockIdx.x],
                  static_cast<unsigned>(::cuda::std::chrono::nanoseconds(Clock::now() - start).count()));
    }
}

template <class Pixel>
ImageKernel kernel_of(const Pixel& pixel) {
    return {reinterpret_cast<const void*>(image_kernel<Pixel, false>),
            [pixel](const RayField& rays, const ImageLaunch& launch) {
                const auto kernel =
                    launch.nanoseconds != nullptr ? image_kernel<Pixel, true> : image_kernel<Pixel, false>;
                kernel<<<launch.grid, launch.block, 0, launch.stream>>>(rays, pixel, launch.first_row, launch.rows,
                                                                        launch.pixels, launch.nanoseconds);
                return cudaGetLastError();
            }};
}

/// Calls `make` with the two flags as types, so that each of their four pairs gets a kernel of its own.
template <class Make>
auto for_flags(bool first, bool second, Make make) {
    const auto with_first = [&](auto known) {
        return second ? make(known, std::true_type{}) : make(known, std::false_type{});
    };
    return first ? with_first(std::true_type{}) : with_first(std::false_type{});
}

} // namespace raydepth::cuda
