# Run by vernier_add_output_hook: one of Vernier's passes, with the host's function in it, to a C header (STEM.h).
cmake_minimum_required(VERSION 3.22)

set(flags -I${SHIM_FOLDER} -I${HOOK_FOLDER})
include(${CMAKE_CURRENT_LIST_DIR}/compile_modules.cmake)

foreach(fetch IN LISTS fetches)
  foreach(precision IN LISTS precisions)
    set(module ${name}_${precision}_${fetch})
    compile_module(${precision} ${fetch} ${STEM}.${precision}.${fetch}.spv --strip-debug)
    read_words(${STEM}.${precision}.${fetch}.spv words)
    string(APPEND arrays "static const uint32_t ${module}[] = {\n${words}};\n")
    string(APPEND entries " {${module}, sizeof(${module}) / sizeof(uint32_t)},")
  endforeach()
endforeach()
file(WRITE ${STEM}.h "/* NOLINTBEGIN */\n${arrays}#define ${name}_modules${entries}\n/* NOLINTEND */\n")
