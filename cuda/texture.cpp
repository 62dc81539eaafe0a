#include "cuda/texture.hpp"

#include <algorithm>

namespace raydepth::cuda {
namespace {

cudaExtent extent_of(glm::ivec3 size) {
    return {static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y), static_cast<std::size_t>(size.z)};
}

cudaResourceDesc resource_of(const Array& array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array.get();
    return resource;
}

} // namespace

Array make_array(glm::ivec3 size, const cudaChannelFormatDesc& texels, unsigned flags) {
    Array array;
    check(cudaMalloc3DArray(array.out(), &texels, extent_of(size), flags), "making room for the volume");
    return array;
}

void upload(const Array& array, glm::ivec3 size, const void* first_row, std::size_t row_bytes, std::size_t slice_rows,
            cudaStream_t stream) {
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {const_cast<void*>(first_row), row_bytes, static_cast<std::size_t>(size.x), slice_rows};
    copy.dstArray = array.get();
    copy.extent = extent_of(size);
    copy.kind = cudaMemcpyHostToDevice;
    check(cudaMemcpy3DAsync(&copy, stream), "uploading the volume");
    check(cudaStreamSynchronize(stream), "uploading the volume");
}

void upload(const Array& array, glm::ivec3 size, const std::uint16_t* first_row,
            const std::array<std::ptrdiff_t, 3>& strides, cudaStream_t stream) {
    upload(array, size, first_row, strides[1] * sizeof(std::uint16_t), strides[2] / strides[1], stream);
}

TextureObject make_texture(const Array& array, cudaTextureFilterMode filter, cudaTextureReadMode read,
                           cudaTextureAddressMode outside) {
    const cudaResourceDesc resource = resource_of(array);
    cudaTextureDesc sampling{};
    std::ranges::fill(sampling.addressMode, outside);
    sampling.filterMode = filter;
    sampling.readMode = read;
    TextureObject texture;
    check(cudaCreateTextureObject(texture.out(), &resource, &sampling, nullptr), "creating a texture");
    return texture;
}

SurfaceObject make_surface(const Array& array) {
    const cudaResourceDesc resource = resource_of(array);
    SurfaceObject surface;
    check(cudaCreateSurfaceObject(surface.out(), &resource), "creating a surface");
    return surface;
}

} // namespace raydepth::cuda
