# The toolchain of a conda environment made from environment.yml: the one that RAYDEPTH_ENVIRONMENT names or, under pip,
# the one whose Python is building.
if(NOT RAYDEPTH_ENVIRONMENT)
  file(REAL_PATH "${Python_EXECUTABLE}" python)
  get_filename_component(prefix "${python}/../.." ABSOLUTE)
  set(RAYDEPTH_ENVIRONMENT "${prefix}" CACHE PATH "The conda environment to build with")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RAYDEPTH_ENVIRONMENT)
set(tools ${RAYDEPTH_ENVIRONMENT}/bin)
if(NOT EXISTS ${tools}/nvcc)
  message(FATAL_ERROR "raydepth builds in the conda environment of its environment.yml, and ${RAYDEPTH_ENVIRONMENT} is "
                      "not one. Use that environment's pip, or install a wheel from `./run package`.")
endif()

set(CMAKE_C_COMPILER ${tools}/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${tools}/x86_64-conda-linux-gnu-g++)
set(CMAKE_CUDA_COMPILER ${tools}/nvcc)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
list(PREPEND CMAKE_PREFIX_PATH ${RAYDEPTH_ENVIRONMENT})
set(CMAKE_BUILD_RPATH ${RAYDEPTH_ENVIRONMENT}/lib)
set(CMAKE_INSTALL_RPATH ${RAYDEPTH_ENVIRONMENT}/lib)
