# What `cmake --install` gives: the program, and the engine as one shared library for find_package(raydepth).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(CONFIGURE OUTPUT library.cpp CONTENT "")
add_library(raydepth_library SHARED ${PROJECT_BINARY_DIR}/library.cpp)
set_target_properties(raydepth_library PROPERTIES OUTPUT_NAME raydepth EXPORT_NAME raydepth
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(parts raydepth_engine raydepth_io raydepth_cpu raydepth_cuda raydepth_core)
list(JOIN parts , whole_parts)
set_property(TARGET raydepth_library PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${whole_parts})
target_link_libraries(raydepth_library PRIVATE ${parts}
  PUBLIC fmt::fmt glm::glm-header-only nlohmann_json::nlohmann_json TBB::tbb)
# The library finds what it needs by its own run path, which conda's linker does not follow.
target_link_options(raydepth_library PRIVATE LINKER:--no-undefined INTERFACE LINKER:--allow-shlib-undefined)
target_compile_features(raydepth_library PUBLIC cxx_std_20)
target_compile_definitions(raydepth_library INTERFACE GLM_ENABLE_EXPERIMENTAL)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/raydepth)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/raydepth)
install(TARGETS raydepth_library EXPORT raydepth-targets INCLUDES DESTINATION ${headers})
install(DIRECTORY core engine io DESTINATION ${headers} FILES_MATCHING PATTERN "*.hpp" PATTERN dicom EXCLUDE)
install(FILES cuda/devices.hpp DESTINATION ${headers}/cuda)
install(EXPORT raydepth-targets NAMESPACE raydepth:: DESTINATION ${package})
write_basic_package_version_file(raydepth-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/raydepth-config.cmake ${PROJECT_BINARY_DIR}/raydepth-config-version.cmake DESTINATION ${package})

install(TARGETS raydepth COMPONENT program)
install(FILES assets/raydepth.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications COMPONENT program)
install(FILES assets/raydepth.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT program)
