add_library(raydepth_core STATIC
  angle_map.cpp annotations.cpp attenuation.cpp block.cpp bricks.cpp buffer.cpp calibration.cpp camera.cpp
  colour_map.cpp condensed.cpp contours.cpp crop.cpp cube_cases.cpp density.cpp display.cpp hounsfield.cpp lattice.cpp
  levels.cpp look.cpp mask.cpp mesh.cpp orientation.cpp outline.cpp overrides.cpp plan.cpp point_rays.cpp ray_field.cpp
  reference.cpp sample_count.cpp scan_edge.cpp shot.cpp shot_request.cpp sight.cpp slice_plane.cpp transfer.cpp
  value_grid.cpp value_range.cpp volume.cpp voxel_sweep.cpp
  phantom/anatomy.cpp phantom/phantom.cpp phantom/slice_painter.cpp)
target_include_directories(raydepth_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(raydepth_core PUBLIC RAYDEPTH_VERSION="${PROJECT_VERSION}" GLM_ENABLE_EXPERIMENTAL)
target_link_libraries(raydepth_core PUBLIC fmt::fmt glm::glm-header-only TBB::tbb)
