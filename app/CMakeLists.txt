find_package(CLI11 REQUIRED)

add_executable(raydepth main.cpp cli/angles.cpp cli/bench.cpp cli/depth_volume.cpp cli/devices.cpp cli/info.cpp
  cli/look_options.cpp cli/options.cpp cli/render.cpp cli/report.cpp cli/study_options.cpp cli/surface.cpp
  cli/view.cpp cli/work.cpp)
target_link_libraries(raydepth PRIVATE raydepth_bench raydepth_engine CLI11::CLI11)

if(RAYDEPTH_WINDOW)
  add_subdirectory(viewer)
  target_link_libraries(raydepth PRIVATE raydepth_viewer)
else()
  target_sources(raydepth PRIVATE viewer/absent.cpp)
endif()
