# vernier_add_shader(NAME SOURCE STAGE vertex|fragment|compute [TARGET T] [HALF_PRECISION] [PLAIN_FETCH] [WRITES_OUTPUT]
#                    [DEFINES NAME[=VALUE]...])
#
# Compiles SOURCE, beside the calling file, into the header "shaders/NAME.h". For the NAME fast_guide that defines
# vernier::shaders::kFastGuide. TARGET is the library unless given; any other gets one module of SPIR-V alone.
#
# HALF_PRECISION triples the modules and PLAIN_FETCH doubles them: see techniques/common/shared.h. WRITES_OUTPUT is for
# an upscaler's fragment or compute shader that writes the host's output; hosts get its source for their output hook.

find_program(VERNIER_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
find_program(VERNIER_SPIRV_OPT NAMES spirv-opt HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)

# Each backend brings its own language. These are embedded besides, for the pass list.
set(default_languages all)
if(vernier_is_partial AND vernier_backends)
  set(default_languages none)
endif()
set(VERNIER_EXPORTED_LANGUAGES "" CACHE STRING
    "Shaders for the pass list: all, none, or a list of spirv, essl, hlsl and msl. Empty is all, but none in a partial build with a backend")
if(NOT VERNIER_EXPORTED_LANGUAGES)
  set(VERNIER_EXPORTED_LANGUAGES ${default_languages})
endif()
vernier_choose_parts(VERNIER_EXPORTED_LANGUAGES languages spirv essl hlsl msl)
if(VERNIER_BUILD_TESTS AND vernier_is_partial)
  message(FATAL_ERROR "The tests need every one of VERNIER_EXPORTED_LANGUAGES. Turn VERNIER_BUILD_TESTS off.")
endif()
if(vulkan IN_LIST vernier_backends)
  list(APPEND languages spirv)
endif()
if(gles IN_LIST vernier_backends)
  list(APPEND languages essl)
endif()
if(languages MATCHES "essl|hlsl|msl")
  find_program(VERNIER_SPIRV_CROSS NAMES spirv-cross HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
endif()
list(JOIN languages "," vernier_embedded_languages)

function(vernier_add_shader name source)
  cmake_parse_arguments(PARSE_ARGV 2 shader "HALF_PRECISION;PLAIN_FETCH;WRITES_OUTPUT" "STAGE;TARGET" DEFINES)
  set(languages bare)
  if(NOT shader_TARGET)
    set(shader_TARGET vernier)
    set(languages ${vernier_embedded_languages})
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_shader.cmake)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/shaders/${name})
  list(JOIN shader_DEFINES "," defines)
  # For tools/unity.
  file(RELATIVE_PATH technique_source ${PROJECT_SOURCE_DIR}/src/techniques ${CMAKE_CURRENT_LIST_DIR}/${source})
  set_property(GLOBAL APPEND PROPERTY VERNIER_SHADER_SOURCES "${name} ${technique_source} ${defines}")
  set(hook_source "")
  if(shader_WRITES_OUTPUT)
    get_target_property(hook_folder vernier VERNIER_HOOK_FOLDER)
    string(SUBSTRING ${shader_STAGE} 0 4 extension)
    set(hook_source ${hook_folder}/${name}.${extension})
    set_property(TARGET vernier APPEND PROPERTY
      VERNIER_HOOK_PASSES ${name}:${shader_STAGE}:${shader_HALF_PRECISION}:${shader_PLAIN_FETCH})
  endif()
  add_custom_command(
    OUTPUT ${stem}.h ${hook_source}
    COMMAND ${CMAKE_COMMAND} -DGLSLANG=${VERNIER_GLSLANG} -DSPIRV_OPT=${VERNIER_SPIRV_OPT}
            -DSPIRV_CROSS=${VERNIER_SPIRV_CROSS} -DLANGUAGES=${languages}
            -DSOURCE=${CMAKE_CURRENT_LIST_DIR}/${source} -DINCLUDE=${PROJECT_SOURCE_DIR}/src -DSTEM=${stem}
            -DSTAGE=${shader_STAGE} -DHALF_PRECISION=${shader_HALF_PRECISION} -DPLAIN_FETCH=${shader_PLAIN_FETCH}
            -DDEFINES=${defines} -DHOOK_SOURCE=${hook_source} -P ${script}
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${source} ${script} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_modules.cmake
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shader_texts.cmake
    DEPFILE ${stem}.d
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  target_sources(${shader_TARGET} PRIVATE ${stem}.h)
endfunction()
