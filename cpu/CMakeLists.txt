find_package(hwy REQUIRED)

add_library(raydepth_cpu STATIC
  air_maps.cpp cast_tile.cpp cpu_backend.cpp mesher.cpp sight_tile.cpp slice_stacks.cpp sweep.cpp
  voxel_depths.cpp voxel_tile.cpp warp.cpp)
target_link_libraries(raydepth_cpu PUBLIC raydepth_core PRIVATE hwy::hwy)
# Vectors that are passed by value stay within one inlined function.
set_source_files_properties(sight_tile.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
# A group of slices fills 256 bits, so wider targets would only lengthen the build.
target_compile_definitions(raydepth_cpu PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX2-1))")
