find_package(glad REQUIRED)

add_library(raydepth_renderer STATIC depth_image.cpp gl_moment.cpp presenter.cpp)
target_link_libraries(raydepth_renderer PUBLIC raydepth_core glad::glad)
raydepth_embed(raydepth_renderer shading_glsl ${PROJECT_SOURCE_DIR}/shaders/shading.glsl)
raydepth_embed(raydepth_renderer depths_glsl ${PROJECT_SOURCE_DIR}/shaders/depths.glsl)
raydepth_embed(raydepth_renderer slice_frag ${PROJECT_SOURCE_DIR}/shaders/slice.frag)
raydepth_embed(raydepth_renderer present_vert ${PROJECT_SOURCE_DIR}/shaders/present.vert)
raydepth_embed(raydepth_renderer present_frag ${PROJECT_SOURCE_DIR}/shaders/present.frag)
