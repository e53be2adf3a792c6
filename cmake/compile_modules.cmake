# Part of a build-time script: compiles SOURCE to optimised SPIR-V, with a depfile (STEM.d) for the header STEM.h.
# `flags` go to glslang. Sets `fetches` and `precisions` to the forms that are asked for, in the order of
# core/technique.hpp.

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

set(passes_for_fp32 -O)
set(passes_for_float16 -O)
# -O unrolls loops, and keeps mediump in their first iteration alone. The driver unrolls these.
set(passes_for_mediump --merge-return --inline-entry-points-exhaustive --eliminate-dead-functions --scalar-replacement
    --ssa-rewrite --eliminate-dead-code-aggressive)

cmake_path(GET STEM PARENT_PATH folder)
cmake_path(GET STEM FILENAME name)
file(MAKE_DIRECTORY ${folder})

# Further arguments go to spirv-opt.
function(compile_module precision fetch spirv)
  execute_process(
    COMMAND ${GLSLANG} --quiet --nan-clamp --target-env vulkan1.1 ${flags} ${define_for_${precision}}
            ${define_for_${fetch}} --depfile ${STEM}.d -o ${spirv} ${SOURCE}
    COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${SPIRV_OPT} --target-env=vulkan1.1 ${passes_for_${precision}} ${ARGN} ${spirv} -o ${spirv}
                  COMMAND_ERROR_IS_FATAL ANY)

  # glslang names its own output in the depfile, where the build expects the header.
  file(READ ${STEM}.d dependencies)
  string(REGEX REPLACE "${name}[.a-z0-9]+spv:" "${name}.h:" dependencies "${dependencies}")
  file(WRITE ${STEM}.d "${dependencies}")
endfunction()

# A module's words, for the braces of a C array.
function(read_words spirv result)
  file(READ ${spirv} bytes HEX)
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" literals ${bytes})
  set(${result} "${literals}" PARENT_SCOPE)
endfunction()
