cmake_minimum_required(VERSION 3.28)
project(raydepth VERSION 0.1.0 LANGUAGES C CXX)

option(RAYDEPTH_CUDA "Build the CUDA back end" ON)
option(RAYDEPTH_WINDOW "Build the viewer" ON)
option(RAYDEPTH_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(RAYDEPTH_CUDA)
  # Real code for Turing to Blackwell, and PTX for whatever else the driver supports.
  set(CMAKE_CUDA_ARCHITECTURES 75 80-real 86-real 89-real 90-real 100-real 120-real CACHE STRING "GPUs to build for")
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
endif()

# Without errno and traps, loops over floor and sqrt vectorise. Results stay IEEE.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math;-fopenmp-simd>")
add_link_options(LINKER:--as-needed)

include(cmake/Embed.cmake)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(core)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(io)
add_subdirectory(engine)
add_subdirectory(bench)
if(RAYDEPTH_WINDOW)
  add_subdirectory(renderer)
endif()
add_subdirectory(app)
if(RAYDEPTH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
