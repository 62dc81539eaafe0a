#include "cuda/volume_textures.hpp"

#include "core/air_map.hpp"
#include "core/slice_ray.hpp"

#include <glm/vector_relational.hpp>

namespace raydepth::cuda {
namespace {

void require_fit(glm::ivec3 size, glm::ivec3 limit, const char* kind) {
    if (any(greaterThan(size, limit))) {
        throw GpuError("{}x{}x{} is past the GPU's largest {} texture, {}x{}x{}", size.x, size.y, size.z, kind, limit.x,
                       limit.y, limit.z);
    }
}

} // namespace

VolumeTextures::VolumeTextures(const DensityGrid& density, const Device& device, cudaStream_t stream)
    : size_(density.size()), full_scale_(density.full_scale()) {
    require_fit(size_, device.max_texture_3d, "3D");
    const auto& strides = density.strides();
    volume_.array = make_array(size_, level_texels);
    upload(volume_.array, size_, density.row(0, 0), strides[1] * sizeof(std::uint16_t), strides[2] / strides[1],
           stream);
    volume_.object = make_texture(volume_.array, cudaFilterModeLinear, cudaReadModeNormalizedFloat);
    unfiltered_ = make_texture(volume_.array, cudaFilterModePoint, cudaReadModeNormalizedFloat);

    const std::array<AirMap, 3> maps = map_air(density);
    for (int axis = 0; axis < 3; ++axis) {
        const AirMap& map = maps[axis];
        air_[axis].array = make_array(map.size, float_texels);
        upload(air_[axis].array, map.size, map.sums.data(), map.size.x * sizeof(float), map.size.y, stream);
        air_[axis].object = make_texture(air_[axis].array, cudaFilterModePoint, cudaReadModeElementType);
    }
}

void VolumeTextures::add_layers(const Device& device, cudaStream_t stream) {
    std::array<Texture, 3> layers;
    for (int axis = 0; axis < 3; ++axis) {
        // A layer index clamps instead of reading the border, so zeros fill the last group.
        const glm::ivec3 size(size_[u_axis(axis)], size_[v_axis(axis)], groups_covering(size_[axis]) * group_slices);
        require_fit(size, device.max_texture_layered, "layered");
        Texture& stack = layers[axis];
        stack.array = make_array(size, level_texels, cudaArrayLayered | cudaArraySurfaceLoadStore);
        const SurfaceObject surface = make_surface(stack.array);
        check(launch_copy_to_layers(unfiltered_.get(), axis, surface.get(), dim3(size.x, size.y, size.z), stream),
              "launching the copy to layers");
        check(cudaStreamSynchronize(stream), "copying the volume to layers");
        stack.object = make_texture(stack.array, cudaFilterModeLinear, cudaReadModeNormalizedFloat);
    }
    layers_ = std::move(layers);
}

TextureView VolumeTextures::view() const {
    TextureView view{
        .density_per_unit = full_scale_, .filtered = volume_.object.get(), .unfiltered = unfiltered_.get()};
    for (int axis = 0; axis < 3; ++axis) {
        view.air_maps[axis] = air_[axis].object.get();
        view.layers[axis] = layers_[axis].object.get();
    }
    return view;
}

} // namespace raydepth::cuda
