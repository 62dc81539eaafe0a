add_library(raydepth_core STATIC
  angle_map.cpp annotations.cpp block.cpp buffer.cpp calibration.cpp colour_map.cpp condensed.cpp contours.cpp density.cpp display.cpp
  hounsfield.cpp lattice.cpp levels.cpp mask.cpp outline.cpp overrides.cpp slice_plane.cpp scan_edge.cpp plan.cpp point_rays.cpp voxel_sweep.cpp orientation.cpp phantom/anatomy.cpp phantom/phantom.cpp phantom/slice_painter.cpp
  ray_field.cpp reference.cpp sample_count.cpp shot.cpp shot_request.cpp value_range.cpp volume.cpp)
target_include_directories(raydepth_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(raydepth_core PUBLIC RAYDEPTH_VERSION="${PROJECT_VERSION}" GLM_ENABLE_EXPERIMENTAL)
target_link_libraries(raydepth_core PUBLIC fmt::fmt glm::glm-header-only TBB::tbb)
