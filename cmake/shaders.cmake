# vernier_add_shader(NAME SOURCE STAGE vertex|fragment|compute [TARGET T] [HALF_PRECISION] [PLAIN_FETCH] [WRITES_OUTPUT]
#                    [MATRICES] [NOT_IN LANGUAGE...] [DEFINES NAME[=VALUE]...])
#
# Compiles SOURCE, beside the calling file, into the header "shaders/NAME.h". For the NAME fast_guide that defines
# vernier::shaders::kFastGuide. TARGET is the library unless given; any other gets one module of SPIR-V alone.
#
# HALF_PRECISION triples the modules and PLAIN_FETCH doubles them: see techniques/common/shared.h. WRITES_OUTPUT is for
# an upscaler's fragment or compute shader that writes the host's output; hosts get its source for their output hook.
# MATRICES is for one with cooperative matrices, which only SPIR-V has; it needs vernier_find_matrix_compiler.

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
set(vernier_embedded_languages ${languages})

# Sets `result` to whether GL_KHR_cooperative_matrix can be compiled. Those shaders may have newer tools than the rest,
# so that a system's old ones need not be replaced. scripts/build puts some in build/glslang.
function(vernier_find_matrix_compiler result)
  find_program(VERNIER_MATRIX_GLSLANG NAMES glslang glslangValidator HINTS ${PROJECT_SOURCE_DIR}/build/glslang ENV VULKAN_SDK
               PATH_SUFFIXES bin NO_CACHE)
  cmake_path(GET VERNIER_MATRIX_GLSLANG PARENT_PATH beside)
  find_program(VERNIER_MATRIX_SPIRV_OPT NAMES spirv-opt HINTS ${beside} NO_CACHE)
  set(probe ${CMAKE_CURRENT_BINARY_DIR}/matrix_probe)
  file(WRITE ${probe}.comp "#version 450\n#extension GL_KHR_cooperative_matrix : require\nvoid main() {}\n")
  execute_process(COMMAND ${VERNIER_MATRIX_GLSLANG} --target-env vulkan1.1 -o ${probe}.spv ${probe}.comp
                  RESULT_VARIABLE failure OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${failure}" 0 compiles)
  set(${result} ${compiles} PARENT_SCOPE)
  set(VERNIER_MATRIX_GLSLANG ${VERNIER_MATRIX_GLSLANG} PARENT_SCOPE)
  set(VERNIER_MATRIX_SPIRV_OPT ${VERNIER_MATRIX_SPIRV_OPT} PARENT_SCOPE)
endfunction()

function(vernier_add_shader name source)
  cmake_parse_arguments(PARSE_ARGV 2 shader "HALF_PRECISION;PLAIN_FETCH;WRITES_OUTPUT;MATRICES" "STAGE;TARGET"
                        "DEFINES;NOT_IN")
  if(shader_MATRICES)
    set(VERNIER_GLSLANG ${VERNIER_MATRIX_GLSLANG})
    set(VERNIER_SPIRV_OPT ${VERNIER_MATRIX_SPIRV_OPT})
    set(shader_NOT_IN essl hlsl msl)
  endif()
  set(languages bare)
  if(NOT shader_TARGET)
    set(shader_TARGET vernier)
    set(languages ${vernier_embedded_languages})
    list(REMOVE_ITEM languages ${shader_NOT_IN})
    list(JOIN languages "," languages)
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
  if(VERNIER_SHADERS_FROM AND shader_TARGET STREQUAL vernier) # another build's folder: see scripts/sanitize
    foreach(file IN ITEMS ${stem}.h ${hook_source})
      string(REPLACE ${PROJECT_BINARY_DIR} ${VERNIER_SHADERS_FROM} built ${file})
      add_custom_command(OUTPUT ${file} COMMAND ${CMAKE_COMMAND} -E copy ${built} ${file} DEPENDS ${built} VERBATIM)
      target_sources(vernier PRIVATE ${file})
    endforeach()
    return()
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
