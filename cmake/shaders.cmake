# vernier_add_shader(NAME SOURCE STAGE vertex|fragment|compute [TARGET T] [HALF_PRECISION] [PLAIN_FETCH] [WRITES_OUTPUT]
#                    [DEFINES NAME[=VALUE]...])
#
# Compiles SOURCE, beside the calling file, into the header "shaders/NAME.h". For the NAME fast_guide that defines
# vernier::shaders::kFastGuide. TARGET is the library unless given.
#
# HALF_PRECISION triples the modules and PLAIN_FETCH doubles them: see techniques/common/shared.h. WRITES_OUTPUT is for
# an upscaler's fragment or compute shader that writes the host's output; hosts get its source for their output hook.

find_program(VERNIER_GLSLANG NAMES glslangValidator glslang HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)
find_program(VERNIER_SPIRV_OPT NAMES spirv-opt HINTS ENV VULKAN_SDK PATH_SUFFIXES bin REQUIRED)

function(vernier_add_shader name source)
  cmake_parse_arguments(PARSE_ARGV 2 shader "HALF_PRECISION;PLAIN_FETCH;WRITES_OUTPUT" "STAGE;TARGET" DEFINES)
  if(NOT shader_TARGET)
    set(shader_TARGET vernier)
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_shader.cmake)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/shaders/${name})
  list(JOIN shader_DEFINES "," defines)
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
            -DSOURCE=${CMAKE_CURRENT_LIST_DIR}/${source} -DINCLUDE=${PROJECT_SOURCE_DIR}/src -DSTEM=${stem}
            -DSTAGE=${shader_STAGE} -DHALF_PRECISION=${shader_HALF_PRECISION} -DPLAIN_FETCH=${shader_PLAIN_FETCH}
            -DDEFINES=${defines} -DHOOK_SOURCE=${hook_source} -P ${script}
    DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${source} ${script} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_modules.cmake
    DEPFILE ${stem}.d
    COMMENT "Compiling shader ${name}"
    VERBATIM)
  target_sources(${shader_TARGET} PRIVATE ${stem}.h)
endfunction()
