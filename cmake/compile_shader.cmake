# Run by vernier_add_shader: GLSL to a C++ header (STEM.h) and, if HOOK_SOURCE is set, to that file for hosts.
cmake_minimum_required(VERSION 3.22)

# The text of a shader with its GLSL includes in place. Those that are not ours, or are for C++, stay as they are.
function(read_with_includes path result)
  cmake_path(GET path PARENT_PATH beside)
  file(READ ${path} text)
  string(REGEX MATCHALL "#include \"[^\"]+\\.(h|glsl)\"" lines "${text}")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE ".*\"(.+)\"" "\\1" included ${line})
    foreach(candidate IN ITEMS ${beside}/${included} ${INCLUDE}/${included})
      if(EXISTS ${candidate})
        read_with_includes(${candidate} inner)
        string(REPLACE "\n${line}" "\n${inner}" text "${text}")
        break()
      endif()
    endforeach()
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

string(SUBSTRING ${STAGE} 0 4 glslang_stage)
string(TOUPPER VNR_${STAGE} stage_macro)
string(REPLACE "," ";" defines "${stage_macro},${DEFINES}")
list(REMOVE_ITEM defines "")
list(TRANSFORM defines PREPEND -D OUTPUT_VARIABLE flags)
list(APPEND flags -S ${glslang_stage} -I${INCLUDE})
include(${CMAKE_CURRENT_LIST_DIR}/compile_modules.cmake)

# The mark is a digest of the text, so any change to the shader makes the library refuse modules of the old one.
set(mark 0)
if(HOOK_SOURCE)
  read_with_includes(${SOURCE} text)
  string(SHA256 digest "${name};${defines};${text}")
  string(SUBSTRING ${digest} 0 7 digest)
  set(mark 0x1${digest}u)
  list(APPEND defines VNR_HOOK_MARK=${mark})
  list(TRANSFORM defines REPLACE "=" " ")
  list(JOIN defines "\n#define " define_lines)
  string(REPLACE "#version 450\n" "#version 450\n#define ${define_lines}\n" text "${text}")
  file(WRITE ${HOOK_SOURCE} "${text}")
endif()

set(symbol k)
string(REPLACE "_" ";" words ${name})
foreach(word IN LISTS words)
  string(SUBSTRING ${word} 0 1 initial)
  string(SUBSTRING ${word} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  string(APPEND symbol ${initial}${rest})
endforeach()

string(REPLACE "static const" "inline constexpr" arrays "${arrays}")
list(JOIN modules_gather ", " gather)
list(JOIN modules_plain ", " plain)
file(WRITE ${STEM}.h "// Generated from GLSL by compile_shader.cmake.
#pragma once
#include \"core/technique.hpp\"
// NOLINTBEGIN
namespace vernier::shaders {
${arrays}inline constexpr Shader ${symbol}{\"${name}\", ${mark}, {{{${gather}}, {${plain}}}}};
}
// NOLINTEND
")
