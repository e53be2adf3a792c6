# Run by vernier_add_shader: GLSL to optimised SPIR-V (STEM.PRECISION.FETCH.spv) to a C++ header (STEM.h), with a depfile.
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

# In the order of Shader::modules in core/technique.hpp.
set(fetches gather)
if(PLAIN_FETCH)
  list(APPEND fetches plain)
endif()
set(precisions fp32)
if(HALF_PRECISION)
  list(APPEND precisions mediump float16)
endif()
set(define_for_plain -DVNR_PLAIN_FETCH)
set(define_for_mediump -DVNR_HALF_MEDIUMP)
set(define_for_float16 -DVNR_HALF_FLOAT16)

set(mark 0)
foreach(fetch IN LISTS fetches)
  string(APPEND modules "{")
  foreach(precision IN LISTS precisions)
    set(spirv ${STEM}.${precision}.${fetch}.spv)
    execute_process(
      COMMAND ${GLSLANG} --quiet --nan-clamp --target-env vulkan1.1 -S ${glslang_stage} -I${INCLUDE} ${defines}
              ${define_for_${precision}} ${define_for_${fetch}} --depfile ${STEM}.d -o ${spirv} ${SOURCE}
      COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${SPIRV_OPT} --target-env=vulkan1.1 -O --strip-debug ${spirv} -o ${spirv}
                    COMMAND_ERROR_IS_FATAL ANY)
    file(READ ${spirv} bytes HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" literals ${bytes})
    string(APPEND arrays "inline constexpr uint32_t ${name}_${precision}_${fetch}[] = {\n${literals}};\n")
    string(APPEND modules "Spirv(${name}_${precision}_${fetch}), ")
  endforeach()
  string(APPEND modules "}, ")
endforeach()

file(WRITE ${STEM}.h "// Generated from GLSL by compile_shader.cmake.
#pragma once
#include \"core/technique.hpp\"
// NOLINTBEGIN
namespace vernier::shaders {
${arrays}inline constexpr Shader ${symbol}{\"${name}\", ${mark}, {{${modules}}}};
}
// NOLINTEND
")

# glslang names its own output in the depfile, where the build expects the header.
file(READ ${STEM}.d dependencies)
string(REGEX REPLACE "${name}[.a-z0-9]+spv:" "${name}.h:" dependencies "${dependencies}")
file(WRITE ${STEM}.d "${dependencies}")
