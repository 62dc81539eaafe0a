#pragma once

#include "cuda/check.hpp"

#include <glm/vec3.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace raydepth::cuda {

using Array = Handle<cudaArray_t, cudaFreeArray>;
using TextureObject = Handle<cudaTextureObject_t, cudaDestroyTextureObject>;
using SurfaceObject = Handle<cudaSurfaceObject_t, cudaDestroySurfaceObject>;

inline constexpr cudaChannelFormatDesc level_texels{16, 0, 0, 0, cudaChannelFormatKindUnsigned};
inline constexpr cudaChannelFormatDesc signed_texels{16, 0, 0, 0, cudaChannelFormatKindSigned};

struct Texture {
    Array array;
    TextureObject object;
};

Array make_array(glm::ivec3 size, const cudaChannelFormatDesc& texels, unsigned flags = cudaArrayDefault);

/// Fills the array from host rows that lie `row_bytes` apart, `slice_rows` of them to a slice.
void upload(const Array& array, glm::ivec3 size, const void* first_row, std::size_t row_bytes, std::size_t slice_rows,
            cudaStream_t stream);

/// The same from a grid of 16 bits a voxel with these strides.
void upload(const Array& array, glm::ivec3 size, const std::uint16_t* first_row,
            const std::array<std::ptrdiff_t, 3>& strides, cudaStream_t stream);

/// Coordinates count texels. The border reads 0.
TextureObject make_texture(const Array& array, cudaTextureFilterMode filter, cudaTextureReadMode read,
                           cudaTextureAddressMode outside = cudaAddressModeBorder);

SurfaceObject make_surface(const Array& array);

} // namespace raydepth::cuda
