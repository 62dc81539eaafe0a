# raydepth_embed(TARGET NAME FILE) compiles FILE into TARGET as `std::string_view raydepth::embedded::NAME()`,
# which "embedded/NAME.hpp" declares.
function(raydepth_embed target name file)
  set(stem ${PROJECT_BINARY_DIR}/generated/embedded/${name})
  file(CONFIGURE OUTPUT ${stem}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace raydepth::embedded {
std::string_view @name@();
}
]])
  file(CONFIGURE OUTPUT ${stem}.cpp @ONLY CONTENT [[
#include "@name@.hpp"
asm(".pushsection .rodata\n@name@_begin: .incbin \"@file@\"\n@name@_end:\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char @name@_begin[], @name@_end[];
std::string_view raydepth::embedded::@name@() { return {@name@_begin, @name@_end}; }
]])
  set_source_files_properties(${stem}.cpp PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${stem}.cpp)
  target_include_directories(${target} PUBLIC ${PROJECT_BINARY_DIR}/generated)
endfunction()
