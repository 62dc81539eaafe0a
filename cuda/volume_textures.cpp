#include "cuda/volume_textures.hpp"

#include "core/density.hpp"
#include "cuda/stack_kernels.hpp"

#include <glm/vector_relational.hpp>

#include <algorithm>

namespace raydepth::cuda {
namespace {

void require_fit(glm::ivec3 size, glm::ivec3 limit, const char* kind) {
    if (any(greaterThan(size, limit))) {
        throw GpuError("{}x{}x{} is past the GPU's largest {} texture, {}x{}x{}", size.x, size.y, size.z, kind, limit.x,
                       limit.y, limit.z);
    }
}

dim3 extent(glm::ivec3 size) {
    const glm::uvec3 counts = size;
    return {counts.x, counts.y, counts.z};
}

std::size_t element_count(glm::ivec3 size) {
    return Grid{.size = size}.voxel_count();
}

/// A layer index clamps instead of reading the border, so zeros fill the last group.
glm::ivec3 in_whole_groups(glm::ivec3 size) {
    return {size.x, size.y, groups_covering(size.z) * group_slices};
}

/// See fetch_from_layer.
glm::ivec3 as_layers(glm::ivec3 size) {
    return {size.y, size.x, size.z};
}

} // namespace

VoxelTexture::VoxelTexture(const Volume& volume, const Levels& levels, const Device& device, cudaStream_t stream)
    : size_(volume.grid.size), holds_hu_(std::holds_alternative<Buffer<std::int16_t>>(volume.values)) {
    require_fit(size_, device.max_texture_3d, "3D");
    texture_.array = make_array(size_, level_texels);
    if (holds_hu_) {
        upload(texture_.array, size_, std::get<Buffer<std::int16_t>>(volume.values).data(),
               size_.x * sizeof(std::int16_t), size_.y, stream);
    } else {
        const DensityGrid density(volume, levels, volume.grid.box());
        upload(texture_.array, size_, density.row(0, 0), density.strides(), stream);
    }
    texture_.object = make_texture(texture_.array, cudaFilterModePoint, cudaReadModeElementType);
}

/// Queues the kernels that fill the textures, and holds what they need until they have finished.
class VolumeTextures::Builder {
public:
    Builder(VolumeTextures& target, const VoxelTexture& voxels, const Levels& levels, const VoxelBox& crop,
            cudaStream_t stream)
        : target_(&target), voxels_(&voxels), crop_(crop), full_scale_(levels.full_scale()), stream_(stream),
          table_(levels.table().size()) {
        std::vector<std::uint32_t> table(levels.table().begin(), levels.table().end());
        if (!voxels.holds_hu()) std::ranges::generate(table, [level = 0U]() mutable { return level++ << 16; });
        table_.copy_from(table, stream);
    }

    void build_lean() {
        const glm::ivec3 size = voxels_->size();
        const cudaSurfaceObject_t surface = add_array(size, level_texels, cudaArrayDefault);
        check(launch_calibrate(voxels_->object(), table_.data(), {surface, false, 2}, crop_, extent(size), stream_),
              "calibrating");
        const cudaTextureObject_t filtered = add_texture(cudaFilterModeLinear);
        target_->view_.unfiltered = add_texture(cudaFilterModePoint);
        for (int axis = 0; axis < 3; ++axis)
            target_->view_.slices[axis] = with_air({filtered, false, axis}, across(axis), full_scale_, top_level);
    }

    void build_layered(const Device& device) {
        for (int axis = 0; axis < 3; ++axis) {
            const glm::ivec3 size = across(axis), stored = in_whole_groups(size);
            require_fit(as_layers(stored), device.max_texture_layered, "layered");
            const cudaSurfaceObject_t surface = add_array(as_layers(stored), level_texels, cudaArrayLayered);
            check(launch_calibrate(voxels_->object(), table_.data(), {surface, true, axis}, crop_, extent(stored),
                                   stream_),
                  "calibrating");
            target_->view_.slices[axis] =
                with_air({add_texture(cudaFilterModeLinear), true, axis}, size, full_scale_, top_level);
            if (axis < condensed_axes) condense(axis);
        }
    }

private:
    /// The volume's size along u, v and the axis.
    glm::ivec3 across(int axis) const {
        const glm::ivec3 size = voxels_->size();
        return {size[u_axis(axis)], size[v_axis(axis)], size[axis]};
    }

    cudaSurfaceObject_t add_array(glm::ivec3 size, const cudaChannelFormatDesc& texels, unsigned flags) {
        const Array& array = target_->arrays_.emplace_back(make_array(size, texels, flags | cudaArraySurfaceLoadStore));
        return surfaces_.emplace_back(make_surface(array)).get();
    }

    /// Of the array added last.
    cudaTextureObject_t add_texture(cudaTextureFilterMode filter) {
        return target_->objects_
            .emplace_back(make_texture(target_->arrays_.back(), filter, cudaReadModeNormalizedFloat))
            .get();
    }

    void condense(int axis) {
        static const condensed::Weights weights = condensed::weights();
        const glm::ivec3 source = across(axis), size(source.x, source.y, condensed::layers_covering(source.z));
        const cudaSurfaceObject_t surface =
            add_array(as_layers(in_whole_groups(size)), signed_texels, cudaArrayLayered);
        check(launch_condense(target_->view_.slices[axis].texture, source.z, weights, surface,
                              extent(in_whole_groups(size)), stream_),
              "condensing the volume");
        target_->view_.condensed[axis] =
            with_air({add_texture(cudaFilterModeLinear), true, axis}, size, full_scale_ * condensed_headroom, 32767);
    }

    StackView with_air(const Slices<cudaTextureObject_t>& slices, glm::ivec3 size, float density_per_unit,
                       float levels_per_unit) {
        const glm::ivec3 counts = size / cube_side;
        if (element_count(counts) > cubes_.size()) cubes_ = DeviceBuffer<Cube>(element_count(counts));
        if (element_count(counts) > 0)
            check(launch_summarise(slices, cubes_.data(), extent(counts), stream_), "looking for air");

        const auto [width, height, groups] = air_map_size(size.x, size.y, size.z);
        float* entries = target_->air_maps_.emplace_back(element_count({width, height, groups})).data();
        const AirMapper mapper{.cubes = cubes_.data(),
                               .counts = {counts.x, counts.y, counts.z},
                               .strides = {1, counts.x, std::ptrdiff_t{counts.x} * counts.y},
                               .density_per_unit = density_per_unit,
                               .rounding = 1 / levels_per_unit};
        check(launch_map_air(mapper, entries, dim3(width, height, groups), stream_), "looking for air");
        return {
            slices.handle, {entries, static_cast<unsigned>(width), static_cast<unsigned>(height)}, density_per_unit};
    }

    VolumeTextures* target_;
    const VoxelTexture* voxels_;
    VoxelBox crop_;
    float full_scale_;
    cudaStream_t stream_;
    std::vector<SurfaceObject> surfaces_;
    // Last, so that if building fails, freeing them waits for the kernels before the surfaces go.
    DeviceBuffer<std::uint32_t> table_;
    DeviceBuffer<Cube> cubes_;
};

VolumeTextures::VolumeTextures(const VoxelTexture& voxels, const Levels& levels, const VoxelBox& crop, bool layered,
                               const Device& device, cudaStream_t stream) {
    view_.layered = layered;
    Builder builder(*this, voxels, levels, crop, stream);
    if (layered) {
        builder.build_layered(device);
    } else {
        builder.build_lean();
    }
    check(cudaStreamSynchronize(stream), "calibrating");
}

} // namespace raydepth::cuda
