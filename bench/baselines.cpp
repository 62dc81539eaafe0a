#include "bench/baselines.hpp"

#include "bench/baseline_kernels.hpp"
#include "bench/workload.hpp"
#include "core/spread.hpp"
#include "cuda/cuda_backend.hpp"
#include "cuda/memory.hpp"
#include "cuda/stream.hpp"
#include "cuda/texture.hpp"

#include <memory>
#include <numeric>

namespace raydepth::bench {
namespace {

using cuda::check;
using cuda::ImageLaunch;

cuda::Stream stream_on_current_device() {
    int device = 0;
    check(cudaGetDevice(&device), "asking for the GPU");
    return cuda::open_stream(device);
}

/// Times `queue(rays, block, device_depth_mm, stream)` as the CUDA back end times its own launch.
template <class Queue>
Baseline timed(Queue queue) {
    struct Canvas {
        cuda::Stream stream = stream_on_current_device();
        cuda::DeviceBuffer<float> image;
    };
    return [queue, canvas = std::make_shared<Canvas>()](const RayField& rays, Block block, std::span<float> depth_mm) {
        cudaStream_t stream = canvas->stream.get();
        if (canvas->image.size() != depth_mm.size()) canvas->image = cuda::DeviceBuffer<float>(depth_mm.size());
        canvas->image.fill_bytes(0xFF, depth_mm.size(), stream);
        const cuda::StreamTimer timer(stream, [&] { queue(rays, block, canvas->image.data(), stream); });
        canvas->image.copy_to(depth_mm, stream);
        return timer.wait_ms();
    };
}

template <class Queue>
double median_seconds(cudaStream_t stream, Queue queue) {
    std::vector<double> seconds(9);
    for (double& each : seconds) each = cuda::StreamTimer(stream, queue).wait_ms() / 1000;
    return spread_of(seconds).median;
}

template <class Texel>
cuda::Texture filtered_texture(std::span<const Texel> texels, glm::ivec3 size, const cudaChannelFormatDesc& format,
                               unsigned flags, cudaTextureAddressMode outside = cudaAddressModeBorder) {
    cuda::Texture texture{cuda::make_array(size, format, flags)};
    cuda::upload(texture.array, size, texels.data(), size.x * sizeof(Texel), size.y, stream_on_current_device().get());
    texture.object =
        cuda::make_texture(texture.array, cudaFilterModeLinear,
                           std::is_integral_v<Texel> ? cudaReadModeNormalizedFloat : cudaReadModeElementType, outside);
    return texture;
}

constexpr cudaChannelFormatDesc float_texels{32, 0, 0, 0, cudaChannelFormatKindFloat};

/// `textures` are kept for as long as `scene` is used.
template <class Scene>
Baseline textbook(Scene scene, std::shared_ptr<const void> textures) {
    return timed(
        [scene, textures = std::move(textures)](const RayField& rays, Block block, float* pixels, cudaStream_t stream) {
            const glm::ivec2 grid = grid_covering({rays.width, rays.height}, block);
            const ImageLaunch launch{dim3(grid.x, grid.y), dim3(block.x, block.y), 0, rays.height, pixels, stream};
            check(launch_textbook(rays, scene, launch), "launching the textbook kernel");
        });
}

} // namespace

Baseline textbook_kernel(const Engine& engine) {
    const auto densities = std::make_shared<cuda::Texture>(filtered_texture<float>(
        float_densities(engine).span(), engine.volume().grid.size, float_texels, cudaArrayDefault));
    return textbook(densities->object.get(), densities);
}

Baseline textbook_compositor(const Engine& engine, const Look& look) {
    const Sight sight(engine.scenery(), look, engine.crop());
    const ValueGrid& values = sight.scenery()->values;
    const glm::ivec3 size = values.grid().size;
    Buffer<float> codes(values.grid().voxel_count());
    for (int row = 0; row < size.y * size.z; ++row)
        std::copy_n(values.row(row % size.y, row / size.y), size.x, &codes[static_cast<std::size_t>(row) * size.x]);
    std::vector<glm::vec4> transfer(sight.tallies().size());
    for (std::size_t bin = 0; bin < transfer.size(); ++bin) {
        const SightView& view = sight.view();
        const auto [colour, opacity] = appearance_at(
            look.transfer(), view.lowest_hu + view.hu_per_code * static_cast<float>(bin) / view.tallies_per_code);
        transfer[bin] = {colour, 1 - std::exp(-extinction_per_mm(opacity) * view.step_mm)};
    }
    const auto textures = std::make_shared<std::pair<cuda::Texture, cuda::Texture>>(
        filtered_texture<float>(codes.span(), size, float_texels, cudaArrayDefault, cudaAddressModeClamp),
        filtered_texture<glm::vec4>(transfer, {transfer.size(), 1, 1}, {32, 32, 32, 32, cudaChannelFormatKindFloat},
                                    cudaArrayDefault, cudaAddressModeClamp));
    return textbook(TextbookScene{sight.view(), textures->first.object.get(), textures->second.object.get()}, textures);
}

Baseline four_launches(const Engine& engine) {
    const cuda::TextureView volume = cuda::textures_of(engine.backend());
    return timed([volume](const RayField& rays, Block block, float* depth_mm, cudaStream_t stream) {
        const glm::ivec2 image(rays.width, rays.height), whole = image / block, rest = image % block;
        for (const glm::ivec2 edge : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
            const glm::ivec2 grid = whole * (1 - edge) + edge, shape = block * (1 - edge) + rest * edge;
            const glm::ivec2 corner = whole * block * edge;
            if (grid.x * grid.y == 0 || shape.x * shape.y == 0) continue;
            const ImageLaunch launch{dim3(grid.x, grid.y), dim3(shape.x, shape.y), corner.y, 0, depth_mm, stream};
            check(launch_unguarded(rays, volume, corner.x, launch), "launching the unguarded kernel");
        }
    });
}

Ceilings measure_ceilings() {
    constexpr int side = 16, blocks = 16384, threads = 256;
    constexpr std::size_t copied_bytes = std::size_t{256} << 20; // Several times any L2 cache.
    const cuda::Stream stream = stream_on_current_device();
    std::vector<std::uint16_t> texels(std::size_t{side} * side * fetch_layers);
    std::iota(texels.begin(), texels.end(), 1);
    const cuda::Texture layers =
        filtered_texture<std::uint16_t>(texels, {side, side, fetch_layers}, cuda::level_texels, cudaArrayLayered);
    const cuda::DeviceBuffer<float> from(copied_bytes / sizeof(float)), to(from.size());
    from.fill_bytes(1, from.size(), stream.get());

    const double fetching_s = median_seconds(stream.get(), [&] {
        check(launch_fetches(layers.object.get(), blocks, threads, to.data(), stream.get()),
              "timing the texture units");
    });
    const double copying_s = median_seconds(stream.get(), [&] {
        check(cudaMemcpyAsync(to.data(), from.data(), copied_bytes, cudaMemcpyDeviceToDevice, stream.get()),
              "timing a copy");
    });
    return {double{blocks} * threads * fetches_per_thread / fetching_s, 2.0 * copied_bytes / copying_s};
}

} // namespace raydepth::bench
