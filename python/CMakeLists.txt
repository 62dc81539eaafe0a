find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE beams.cpp module.cpp results.cpp studies.cpp)
target_compile_options(nanobind-static-abi3 PRIVATE -w)
target_link_libraries(_core PRIVATE raydepth_engine)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

# The package can be imported from this folder of the build.
set(package ${CMAKE_CURRENT_BINARY_DIR}/raydepth)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
set(sources __init__.py _core.pyi beam.py ct.py py.typed results.py source.py)
foreach(source IN LISTS sources)
  configure_file(raydepth/${source} ${package}/${source} COPYONLY)
endforeach()

list(TRANSFORM sources PREPEND raydepth/)
install(TARGETS _core DESTINATION raydepth COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${sources} DESTINATION raydepth COMPONENT python EXCLUDE_FROM_ALL)

if(RAYDEPTH_TESTS)
  foreach(suite IN ITEMS api cohort docs)
    add_test(NAME Python.${suite} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider
      ${PROJECT_SOURCE_DIR}/tests/python/test_${suite}.py)
    set_tests_properties(Python.${suite} PROPERTIES TIMEOUT 900 ENVIRONMENT_MODIFICATION
      "PYTHONPATH=set:${CMAKE_CURRENT_BINARY_DIR};PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
  endforeach()
endif()
