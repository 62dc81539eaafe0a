find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(raydepth_tests
  support/dicom_writer.cpp support/needs.cpp support/process.cpp support/rt_writer.cpp support/saved.cpp support/volumes.cpp
  analytic_test.cpp bench_test.cpp calibration_test.cpp camera_test.cpp cli_modes_test.cpp cli_study_test.cpp cli_test.cpp
  depth_volume_test.cpp dicom_folder_test.cpp dicom_geometry_test.cpp
  dicom_pixels_test.cpp fast_path_test.cpp formats_test.cpp fuzz_test.cpp geometry_test.cpp mesh_test.cpp
  modes_test.cpp phantom_test.cpp property_test.cpp real_ct_test.cpp records_test.cpp study_test.cpp)
target_link_libraries(raydepth_tests PRIVATE raydepth_bench raydepth_file_libraries GTest::gmock_main)
target_compile_definitions(raydepth_tests PRIVATE RAYDEPTH_DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
add_dependencies(raydepth_tests raydepth)
if(RAYDEPTH_WINDOW)
  target_sources(raydepth_tests PRIVATE support/driven_window.cpp window_modes_test.cpp window_study_test.cpp window_test.cpp)
endif()
gtest_discover_tests(raydepth_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
