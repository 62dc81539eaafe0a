add_library(raydepth_cuda STATIC)
target_link_libraries(raydepth_cuda PUBLIC raydepth_core)
if(NOT RAYDEPTH_CUDA)
  target_sources(raydepth_cuda PRIVATE absent.cpp)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
target_sources(raydepth_cuda PRIVATE
  cuda_backend.cpp depth_kernels.cu devices.cpp doubt_kernels.cu download.cpp
  gpu_array.cpp mesher.cu point_kernels.cu sight_kernels.cu
  sight_textures.cpp stack_kernels.cu sweep_kernel.cu texture.cpp volume_textures.cpp voxel_depths.cpp)
target_link_libraries(raydepth_cuda PRIVATE CUDA::cudart_static)
target_compile_options(raydepth_cuda PUBLIC
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo;--threads=0;-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
