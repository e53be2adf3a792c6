# VK_LAYER_VERNIER, for Linux and, by MinGW, for Windows.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(profile)

# The formats' names, from the headers that we build with.
file(STRINGS ${VERNIER_VULKAN_INCLUDE_DIR}/vulkan/vulkan_core.h formats REGEX "^    VK_FORMAT_[A-Za-z0-9_]+ = [0-9]+,$")
list(TRANSFORM formats REPLACE " *VK_FORMAT_(.+) = (.+)," "{\\2, \"\\1\"},")
list(JOIN formats "\n" formats)
file(CONFIGURE OUTPUT format_names.inc CONTENT "${formats}\n")

string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_library(vernier_layer MODULE
  analyzer/analyzer.cpp
  analyzer/darkroom.cpp
  analyzer/notes.cpp
  analyzer/report.cpp
  analyzer/report_json.cpp
  analyzer/report_page.cpp
  analyzer/scale_draft.cpp
  analyzer/suggestions.cpp
  entry.cpp
  log.cpp
  settings.cpp
  swapchain/enlarger.cpp
  swapchain/generator.cpp
  swapchain/surfaces.cpp
  swapchain/swapchain.cpp
  swapchain/swapchains.cpp
  swapchain/window_shrinker.cpp
  tracking/binding_commands.cpp
  tracking/compute.cpp
  tracking/descriptors.cpp
  tracking/device.cpp
  tracking/owned.cpp
  tracking/pass_commands.cpp
  tracking/pipeline_hooks.cpp
  tracking/queue_hooks.cpp
  tracking/recording.cpp
  tracking/render_pass_hooks.cpp
  tracking/resource_hooks.cpp
  tracking/shaders.cpp
  tracking/work_commands.cpp
  vendors/chosen_upscaler.cpp
  vendors/games_side.cpp
  vendors/needs.cpp
  ${PROJECT_SOURCE_DIR}/src/vendor/loader.cpp)
vernier_link_inside(vernier_layer vernier_vendor vernier_present vernier_constants ${vernier_core_and_dumps})
vernier_export_only(vernier_layer exports.map)
add_subdirectory(motion)
add_subdirectory(temporal)
add_subdirectory(scaling)
target_link_libraries(vernier_layer PRIVATE vernier_motion vernier_temporal)
set_target_properties(vernier_layer PROPERTIES
  OUTPUT_NAME VkLayer_vernier
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/vernier
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(vernier_layer PRIVATE VK_NO_PROTOTYPES)
target_include_directories(vernier_layer PRIVATE .. ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(vernier_layer SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
target_link_libraries(vernier_layer PRIVATE vernier_profile fmt::fmt nlohmann_json::nlohmann_json)
if(WIN32)
  include(windows/windows.cmake)
  return()
endif()

find_library(XXHASH_LIBRARY xxhash REQUIRED)
target_link_libraries(vernier_layer PRIVATE vernier_metrics ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS})
# The loader unloads a layer with each instance, but what it has logged and learnt should last.
target_link_options(vernier_layer PRIVATE LINKER:-z,nodelete,--no-undefined,--as-needed)

# The manifest and `vernier run` know these folders.
set(manifest ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d/vernier_layer.json)
set(library_path ../../../lib/vernier/libVkLayer_vernier.so)
configure_file(vernier_layer.json ${manifest} @ONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/vernier)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/profiles ${PROJECT_BINARY_DIR}/share/vernier/profiles SYMBOLIC)
if(VERNIER_INSTALL)
  install(TARGETS vernier_layer DESTINATION lib/vernier COMPONENT layer)
  install(DIRECTORY profiles DESTINATION share/vernier COMPONENT layer)
  install(FILES ${manifest} DESTINATION share/vulkan/implicit_layer.d COMPONENT layer)
endif()
