# Part of a build-time script: compiles SOURCE to a module of optimised SPIR-V for each form that is asked for, with a
# depfile (STEM.d) for the header STEM.h. Sets `arrays` to their definitions, in C, and `modules_gather` and
# `modules_plain` to lists of their names, in the order of Precision in core/technique.hpp. `flags` go to glslang.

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

foreach(fetch IN LISTS fetches)
  foreach(precision IN LISTS precisions)
    set(spirv ${STEM}.${precision}.${fetch}.spv)
    execute_process(
      COMMAND ${GLSLANG} --quiet --nan-clamp --target-env vulkan1.1 ${flags} ${define_for_${precision}}
              ${define_for_${fetch}} --depfile ${STEM}.d -o ${spirv} ${SOURCE}
      COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${SPIRV_OPT} --target-env=vulkan1.1 ${passes_for_${precision}} --strip-debug
                            ${spirv} -o ${spirv}
                    COMMAND_ERROR_IS_FATAL ANY)
    file(READ ${spirv} bytes HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" literals ${bytes})
    string(APPEND arrays "static const uint32_t ${name}_${precision}_${fetch}[] = {\n${literals}};\n")
    list(APPEND modules_${fetch} ${name}_${precision}_${fetch})
  endforeach()
endforeach()

# glslang names its own output in the depfile, where the build expects the header.
file(READ ${STEM}.d dependencies)
string(REGEX REPLACE "${name}[.a-z0-9]+spv:" "${name}.h:" dependencies "${dependencies}")
file(WRITE ${STEM}.d "${dependencies}")
