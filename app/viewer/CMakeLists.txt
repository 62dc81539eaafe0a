find_package(glfw3 REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_library(IMPLOT_LIBRARY implot REQUIRED)

add_library(raydepth_viewer STATIC
  angle_trial.cpp block_overlay.cpp block_trial.cpp findings.cpp frame_log.cpp live_image.cpp live_slices.cpp loader.cpp
  navigation.cpp preferences.cpp saver.cpp slice_views.cpp state.cpp theme.cpp viewer.cpp voxel_trial.cpp window.cpp
  panels/angle_panel.cpp panels/beam_panel.cpp panels/calibration_panel.cpp panels/compare_panel.cpp
  panels/crop_panel.cpp panels/ct_panel.cpp panels/export_dialog.cpp panels/file_dialog.cpp panels/histogram.cpp
  panels/interface.cpp panels/keys.cpp panels/launch_panel.cpp panels/layout.cpp panels/load_dialog.cpp
  panels/main_view.cpp panels/marks.cpp panels/occupancy_tab.cpp panels/picture_panel.cpp panels/plan_panel.cpp
  panels/probe_panel.cpp panels/raw_form.cpp panels/slice_view.cpp panels/slices_panel.cpp panels/status_bar.cpp
  panels/sweep_tab.cpp panels/time_tab.cpp panels/toolbar.cpp panels/transfer_editor.cpp panels/voxel_tab.cpp
  panels/widgets.cpp)
target_compile_definitions(raydepth_viewer PRIVATE GLFW_INCLUDE_NONE IMGUI_USER_CONFIG="app/viewer/imgui_config.hpp")
target_link_libraries(raydepth_viewer PRIVATE raydepth_engine raydepth_renderer glfw ${IMPLOT_LIBRARY} ${IMGUI_LIBRARY})
