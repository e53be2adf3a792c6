include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/output_hook.cmake)

find_path(VERNIER_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

# The GPU does the work, and planning a frame takes a microsecond or two. So the code round it is made small.
string(REPLACE -O3 -Os CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

vernier_add_library(vernier
  control/controller.cpp
  control/controller_api.cpp
  control/controller_options.cpp
  control/cost_model.cpp
  control/pacing/api.cpp
  control/pacing/cadence.cpp
  control/pacing/gate.cpp
  control/pacing/pacer.cpp
  control/size_ladder.cpp
  control/size_search.cpp
  core/backend_context.cpp
  core/camera.cpp
  core/debug_views.cpp
  core/embedded.cpp
  core/error.cpp
  core/fitted_spirv.cpp
  core/frame.cpp
  core/frame_ring.cpp
  core/glsl_text.cpp
  core/handles.cpp
  core/heap.cpp
  core/image_checks.cpp
  core/inference.cpp
  core/jitter.cpp
  core/pass_list/api.cpp
  core/pass_list/list_context.cpp
  core/pass_list/list_setup.cpp
  core/pass_list/pipelines.cpp
  core/plan.cpp
  core/registry.cpp
  core/resolution.cpp
  core/setup.cpp
  core/shader_text.cpp
  core/spirv.cpp
  core/timeline.cpp
  core/variants.cpp
  core/warnings.cpp
  core/weights.cpp)

target_include_directories(vernier PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(vernier SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
set_target_properties(vernier PROPERTIES UNITY_BUILD_MODE GROUP)
if(VERNIER_PRECOMPILE_HEADERS)
  target_precompile_headers(vernier PRIVATE <algorithm> <array> <bitset> <cmath> <optional> <span> <string_view> <tuple>)
endif()
if(MINGW) # whose GCC checks formats against an old printf that C++ does not use
  target_compile_options(vernier PRIVATE -Wno-format)
endif()
if(MSVC) # which is standard C++ only on request
  target_compile_options(vernier PRIVATE /permissive- /utf-8 /Zc:externConstexpr /Zc:preprocessor)
endif()

include(control/auto/auto.cmake)
foreach(backend IN LISTS vernier_backends)
  include(backends/${backend}/backend.cmake)
endforeach()

# Those of a list in registry.cmake that were chosen, as lines for core/registry.cpp in generated/KIND.inc.
function(vernier_keep_chosen kind)
  list(JOIN vernier_techniques "|" chosen)
  list(FILTER vernier_${kind} INCLUDE REGEX "^(${chosen})(::|$)")
  list(TRANSFORM vernier_${kind} REPLACE ".+" "VNR_TECHNIQUE(\\0)" OUTPUT_VARIABLE lines)
  list(JOIN lines "\n" lines)
  file(CONFIGURE OUTPUT generated/${kind}.inc CONTENT "${lines}\n")
  set(vernier_${kind} ${vernier_${kind}} PARENT_SCOPE)
endfunction()
vernier_keep_chosen(upscalers)
vernier_keep_chosen(helpers)
if(NOT vernier_upscalers)
  message(FATAL_ERROR "VERNIER_TECHNIQUES names no upscaler. The smallest is bilinear.")
endif()

# For vernier_add_output_hook.
set_target_properties(vernier PROPERTIES
  VERNIER_UPSCALERS "${vernier_upscalers}"
  VERNIER_HOOK_FOLDER ${CMAKE_CURRENT_BINARY_DIR}/hooks
  EXPORT_PROPERTIES "VERNIER_UPSCALERS;VERNIER_HOOK_PASSES")

set(vernier_folders "")
foreach(technique IN LISTS vernier_techniques)
  list(APPEND vernier_folders ${vernier_${technique}_needs} ${technique})
endforeach()
list(REMOVE_DUPLICATES vernier_folders)
include(core/custom/technique.cmake)
foreach(folder IN LISTS vernier_folders)
  include(techniques/${folder}/technique.cmake)
endforeach()

# Only these folders' sources are ever joined, each by itself: techniques give the same macros different values.
foreach(folder IN ITEMS core control backends/vulkan backends/gles)
  get_target_property(sources vernier SOURCES)
  list(FILTER sources INCLUDE REGEX "^${folder}/.*\\.cpp$")
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
endforeach()
