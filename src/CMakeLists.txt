include(GNUInstallDirs)
include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/output_hook.cmake)

# The headers alone: the host hands over Vulkan's functions, so the loader is not linked.
find_path(VERNIER_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
find_path(VERNIER_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)

add_library(vernier
  backends/vulkan/api.cpp
  backends/vulkan/barriers.cpp
  backends/vulkan/context.cpp
  backends/vulkan/context_setup.cpp
  backends/vulkan/device.cpp
  backends/vulkan/fitted_module.cpp
  backends/vulkan/formats.cpp
  backends/vulkan/frame_slots.cpp
  backends/vulkan/functions.cpp
  backends/vulkan/host_images.cpp
  backends/vulkan/memory.cpp
  backends/vulkan/output_hook.cpp
  backends/vulkan/own_images.cpp
  backends/vulkan/pass_pipelines.cpp
  backends/vulkan/recording.cpp
  backends/vulkan/render_passes.cpp
  backends/vulkan/timers.cpp
  core/camera.cpp
  core/error.cpp
  core/frame.cpp
  core/frame_ring.cpp
  core/handles.cpp
  core/heap.cpp
  core/jitter.cpp
  core/pass_list.cpp
  core/plan.cpp
  core/registry.cpp
  core/resolution.cpp
  core/setup.cpp
  core/spirv.cpp
  core/timeline.cpp
  core/variants.cpp)
add_library(vernier::vernier ALIAS vernier)

target_include_directories(vernier
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(vernier SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR} ${VERNIER_SPIRV_INCLUDE_DIR})
target_compile_definitions(vernier PRIVATE VK_NO_PROTOTYPES)
set_target_properties(vernier PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  DEFINE_SYMBOL VNR_BUILDING_SHARED)

include(core/custom/technique.cmake)
include(techniques/registry.cmake)
# For vernier_add_output_hook.
set_target_properties(vernier PROPERTIES
  VERNIER_UPSCALERS "${vernier_upscalers}"
  VERNIER_HOOK_FOLDER ${CMAKE_CURRENT_BINARY_DIR}/hooks
  EXPORT_PROPERTIES "VERNIER_UPSCALERS;VERNIER_HOOK_PASSES")
set(vernier_folders ${vernier_upscalers})
list(FILTER vernier_folders EXCLUDE REGEX "::")
foreach(folder IN ITEMS temporal classic camera_motion reactive_mask ${vernier_folders})
  include(techniques/${folder}/technique.cmake)
endforeach()
list(TRANSFORM vernier_upscalers REPLACE ".+" "VNR_UPSCALER(\\0)")
list(JOIN vernier_upscalers "\n" registry_lines)
file(CONFIGURE OUTPUT generated/upscalers.inc CONTENT "${registry_lines}\n")

if(VERNIER_INSTALL)
  include(${PROJECT_SOURCE_DIR}/cmake/install.cmake)
endif()
