find_package(glm REQUIRED)

add_library(vernier_temporal OBJECT
  camera.cpp director.cpp follower.cpp follower_anchors.cpp images.cpp own_passes.cpp rules.cpp stage.cpp temporal.cpp
  upload_mirror.cpp)
set_target_properties(vernier_temporal PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(vernier_temporal PRIVATE VK_NO_PROTOTYPES)
target_include_directories(vernier_temporal PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vernier_temporal PRIVATE vernier_profile fmt::fmt glm::glm)
if(VERNIER_BUILD_DUMP)
  target_compile_definitions(vernier_temporal PRIVATE VNR_LAYER_DUMPS)
  target_link_libraries(vernier_temporal PRIVATE vernier::dump)
endif()

function(add_temporal_pass name)
  add_custom_command(
    OUTPUT temporal_${name}.inc
    COMMAND ${VERNIER_GLSLANG} --quiet -V ${ARGN} --vn kTemporal${name} -o temporal_${name}.inc
            ${CMAKE_CURRENT_SOURCE_DIR}/passes.comp
    DEPENDS passes.comp
    VERBATIM)
  target_sources(vernier_temporal PRIVATE temporal_${name}.inc)
endfunction()
add_temporal_pass(Inputs)
add_temporal_pass(AlphaHalf -DOUTPUT_FORMAT=rgba16f)
add_temporal_pass(AlphaFloat -DOUTPUT_FORMAT=rgba32f)
