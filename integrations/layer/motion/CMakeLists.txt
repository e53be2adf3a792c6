find_package(glm REQUIRED)
find_package(SPIRV-Tools QUIET)

add_custom_command(
  OUTPUT motion_passes.inc
  COMMAND ${VERNIER_GLSLANG} --quiet -V --vn kMotionPasses -o motion_passes.inc ${CMAKE_CURRENT_SOURCE_DIR}/passes.comp
  DEPENDS passes.comp matching.glsl records.glsl triangles.glsl
  VERBATIM)
add_library(vernier_motion OBJECT captures.cpp device_setup.cpp object_motion.cpp passes.cpp motion_passes.inc)
set_target_properties(vernier_motion PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(vernier_motion PRIVATE VK_NO_PROTOTYPES)
target_include_directories(vernier_motion PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(vernier_motion SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
target_link_libraries(vernier_motion PRIVATE vernier_profile fmt::fmt glm::glm)

# Static, so that a game's own copy and ours never meet.
if(TARGET SPIRV-Tools-static)
  target_sources(vernier_motion PRIVATE shader_patch.cpp)
  target_compile_definitions(vernier_motion PRIVATE VNR_LAYER_SPIRV_TOOLS)
  target_link_libraries(vernier_motion PRIVATE SPIRV-Tools-static)
else()
  message(STATUS "SPIRV-Tools was not found, so the layer will have no object motion")
endif()
