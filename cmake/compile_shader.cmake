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
include(${CMAKE_CURRENT_LIST_DIR}/shader_texts.cmake)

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

# A file as a bare LZMA stream, in hexadecimal. CMake writes only .xz, so this takes the one chunk of its one block.
function(compress file result)
  file(ARCHIVE_CREATE OUTPUT ${file}.xz PATHS ${file} FORMAT raw COMPRESSION XZ COMPRESSION_LEVEL 6)
  file(READ ${file}.xz header_words OFFSET 12 LIMIT 1 HEX) # of the block, which follows the file's header
  math(EXPR chunk "12 + (0x${header_words} + 1) * 4")
  file(READ ${file}.xz chunk_header OFFSET ${chunk} LIMIT 6 HEX)
  # Its kind and size unpacked, its size packed, and the parameters that core/embedded.cpp assumes.
  file(SIZE ${file} size)
  math(EXPR kind_and_size "0xe00000 + ${size} - 1" OUTPUT_FORMAT HEXADECIMAL)
  if(NOT "0x${chunk_header}" MATCHES "^${kind_and_size}(....)5d$")
    message(FATAL_ERROR "${file} does not compress to one chunk of under 64 KiB, which is also MSVC's longest string.")
  endif()
  math(EXPR start "${chunk} + 6")
  math(EXPR length "0x${CMAKE_MATCH_1} + 1")
  file(READ ${file}.xz bytes OFFSET ${start} LIMIT ${length} HEX)
  set(${result} ${bytes} PARENT_SCOPE)
endfunction()

# Adds a file, compressed, to `arrays`, and the function that unpacks it to `codes_of_LANGUAGE`.
function(embed language file array)
  compress(${file} bytes)
  file(SIZE ${file} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(REPEAT "...." 20 line)
  string(REGEX REPLACE "(${line})" "\\1\"\n\"" bytes ${bytes})
  set(arrays "${arrays}inline constexpr char ${array}[] =\n\"${bytes}\";\n" PARENT_SCOPE)
  set(codes_of_${language} "${codes_of_${language}}unpacked<${array}, ${size}>, " PARENT_SCOPE)
endfunction()

# Adds a bit to `switches` for each SpecId decoration.
function(note_switches module)
  file(READ ${module} bytes HEX)
  string(REGEX MATCHALL "47000400........01000000[01].000000" decorations ${bytes})
  foreach(decoration IN LISTS decorations)
    string(SUBSTRING ${decoration} 24 2 id)
    math(EXPR switches "${switches} | (1 << 0x${id})")
  endforeach()
  set(switches ${switches} PARENT_SCOPE)
endfunction()

# Embeds one form in each language that is wanted and has it. The others get a null in its place.
macro(embed_form precision fetch)
  set(form ${STEM}.${precision}.${fetch})
  file(REMOVE ${form}.spv)
  foreach(language IN LISTS all_languages)
    if(${language} IN_LIST languages AND ${precision} IN_LIST precisions AND ${precision} IN_LIST precisions_of_${language})
      if(NOT EXISTS ${form}.spv)
        compile_module(${precision} ${fetch} ${form}.spv)
        note_switches(${form}.spv)
      endif()
      cmake_language(CALL write_${language} ${form}.spv ${form}.${language})
      embed(${language} ${form}.${language} ${name}_${precision}_${fetch}_${language})
    else()
      string(APPEND codes_of_${language} "nullptr, ")
    endif()
  endforeach()
endmacro()

if(LANGUAGES STREQUAL bare)
  compile_module(fp32 gather ${STEM}.spv --strip-debug)
  read_words(${STEM}.spv words)
  set(arrays "inline constexpr uint32_t ${name}_words[] = {\n${words}};\n")
  set(fields ".bare_module = ${name}_words")
else()
  set(all_languages spirv essl hlsl msl) # in the order of Language in core/technique.hpp
  string(REPLACE "," ";" languages "${LANGUAGES}")
  set(switches 0)
  if(NOT languages)
    compile_module(fp32 gather ${STEM}.spv) # for its depfile
  endif()
  foreach(fetch IN LISTS fetches)
    foreach(precision IN ITEMS fp32 mediump float16)
      embed_form(${precision} ${fetch})
    endforeach()
  endforeach()
  list(TRANSFORM all_languages REPLACE ".+" "{\${codes_of_\\0}}" OUTPUT_VARIABLE codes)
  list(JOIN codes ",\n" codes)
  string(CONFIGURE "${codes}" codes)
  string(REPLACE TRUE true has_forms ".has_half = ${HALF_PRECISION}, .has_plain_fetch = ${PLAIN_FETCH}")
  string(REPLACE FALSE false has_forms ${has_forms})
  set(fields "${has_forms}, .switches = ${switches}, .codes = {{\n${codes}}}")
endif()

file(WRITE ${STEM}.h "// Generated from GLSL by compile_shader.cmake.
#pragma once
#include \"core/embedded.hpp\"
#include \"core/technique.hpp\"
// NOLINTBEGIN
namespace vernier::shaders {
${arrays}inline constexpr Shader ${symbol}{.name = \"${name}\", .hook_mark = ${mark}, ${fields}};
}
// NOLINTEND
")
