find_package(CLI11 REQUIRED)

add_executable(raydepth main.cpp cli/bench.cpp cli/devices.cpp cli/info.cpp cli/options.cpp cli/render.cpp cli/report.cpp
  cli/view.cpp)
target_link_libraries(raydepth PRIVATE raydepth_bench raydepth_engine CLI11::CLI11)

if(RAYDEPTH_WINDOW)
  add_subdirectory(viewer)
  target_link_libraries(raydepth PRIVATE raydepth_viewer)
else()
  target_sources(raydepth PRIVATE viewer/absent.cpp)
endif()
