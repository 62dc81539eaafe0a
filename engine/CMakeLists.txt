add_library(raydepth_engine STATIC block_sweep.cpp engine.cpp machine.cpp)
target_link_libraries(raydepth_engine PUBLIC raydepth_io PRIVATE raydepth_cpu raydepth_cuda)
