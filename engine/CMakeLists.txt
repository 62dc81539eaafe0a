add_library(raydepth_engine STATIC
  block_sweep.cpp change.cpp coverage.cpp engine.cpp machine.cpp measure.cpp probe.cpp provenance.cpp records.cpp study.cpp
  surface.cpp)
target_link_libraries(raydepth_engine PUBLIC raydepth_io PRIVATE raydepth_cpu raydepth_cuda)
