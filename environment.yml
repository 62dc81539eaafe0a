name: raydepth
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain. The CUDA runtime links statically, so running needs only the NVIDIA driver.
  - cmake >=3.28,<5
  - ninja >=1.11,<2
  - gxx_linux-64 14.*
  - cuda-version 13.0.*
  - cuda-nvcc 13.0.*
  - patchelf >=0.17,<1
  # Window
  - glfw >=3.4,<4
  - glad 0.1.36.*
  - imgui 1.92.3.*
  - implot 0.17.*
  - glm >=1.0,<2
  - libgl-devel >=1.7,<2
  - font-ttf-roboto 3.*
  # Files
  - dcmtk 3.7.*
  - libitk-devel 5.4.*
  - libpng >=1.6,<2
  - libtiff >=4.6,<5
  - freetype >=2.13,<3
  - zlib >=1.3,<2
  - openjpeg >=2.5,<3
  - charls >=2.4,<3
  - libzip >=1.10,<2
  # Python
  - python 3.12.*
  - nanobind >=2.4,<3
  - numpy >=2
  - pip >=24
  - wheel >=0.43
  - pytest >=8
  - distributed >=2024.8
  # Everything else
  - libhwy >=1.2,<2
  - tbb-devel >=2021
  - cli11 >=2.4,<3
  - fmt >=11,<13
  - nlohmann_json >=3.11,<4
  - gtest >=1.14,<2
