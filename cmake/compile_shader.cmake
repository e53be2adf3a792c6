# Run by vernier_add_shader: GLSL to optimised SPIR-V (STEM.FORMAT.spv) to a C++ header (STEM.h), with a depfile.
cmake_minimum_required(VERSION 3.22)

cmake_path(GET STEM PARENT_PATH folder)
cmake_path(GET STEM FILENAME name)
file(MAKE_DIRECTORY ${folder})

set(symbol k)
string(REPLACE "_" ";" words ${name})
foreach(word IN LISTS words)
  string(SUBSTRING ${word} 0 1 initial)
  string(SUBSTRING ${word} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND symbol ${initial}${rest})
endforeach()

string(SUBSTRING ${STAGE} 0 4 glslang_stage)
string(TOUPPER VNR_${STAGE} stage_macro)
string(REPLACE "," ";" defines "${stage_macro},${DEFINES}")
list(REMOVE_ITEM defines "")
list(TRANSFORM defines PREPEND -D)

set(formats plain)
if(ANY_OUTPUT_FORMAT)
  set(formats rgba16f rgba32f rgba8 rgb10_a2 r11f_g11f_b10f plain) # the order of OutputStorage in core/technique.hpp
endif()

foreach(format IN LISTS formats)
  set(spirv ${STEM}.${format}.spv)
  set(format_define "")
  if(NOT format STREQUAL plain)
    set(format_define -DVNR_OUTPUT_FORMAT=${format})
  endif()
  execute_process(
    COMMAND ${GLSLANG} --quiet --nan-clamp --target-env vulkan1.1 -S ${glslang_stage} -I${INCLUDE} ${defines} ${format_define}
            --depfile ${STEM}.d -o ${spirv} ${SOURCE}
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${SPIRV_OPT} --target-env=vulkan1.1 -O --strip-debug ${spirv} -o ${spirv}
                  COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${spirv} bytes HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" literals ${bytes})
  string(APPEND arrays "inline constexpr uint32_t ${name}_${format}[] = {\n${literals}};\n")
  string(APPEND modules "Spirv(${name}_${format}), ")
endforeach()

file(WRITE ${STEM}.h "// Generated from GLSL by compile_shader.cmake.
#pragma once
#include \"core/technique.hpp\"
// NOLINTBEGIN
namespace vernier::shaders {
${arrays}inline constexpr Shader ${symbol}{{${modules}}};
}
// NOLINTEND
")

# glslang names its own output in the depfile, where the build expects the header.
file(READ ${STEM}.d dependencies)
string(REPLACE "${name}.plain.spv:" "${name}.h:" dependencies "${dependencies}")
file(WRITE ${STEM}.d "${dependencies}")
