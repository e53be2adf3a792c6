# vernier::dump, the library behind vernier/dump.h. It works on the core's own objects, which a shared core hides. So
# when shared it holds a whole core, which must come first on the link line. Depending on the other core puts it there.
if(NOT TARGET vernier_sequence)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/sequence sequence)
endif()

vernier_add_library(vernier_dump api.cpp readback.cpp run.cpp trigger.cpp writer.cpp)
target_include_directories(vernier_dump PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(vernier_dump SYSTEM PRIVATE ${VERNIER_SPIRV_INCLUDE_DIR})
target_link_libraries(vernier_dump PRIVATE vernier_sequence)
if(BUILD_SHARED_LIBS)
  vernier_link_inside(vernier_dump vernier)
  target_link_libraries(vernier_dump INTERFACE vernier)
else()
  target_link_libraries(vernier_dump PUBLIC vernier::vernier)
endif()

# Each uses its backend's namespace, whose names are the other's too.
set_source_files_properties(gl_capture.cpp vulkan_capture.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(vulkan IN_LIST vernier_backends)
  add_custom_command(
    OUTPUT pack.comp.inc
    COMMAND ${VERNIER_GLSLANG} --quiet -V -x -o pack.comp.inc ${CMAKE_CURRENT_SOURCE_DIR}/pack.comp
    DEPENDS pack.comp pack.glsl
    VERBATIM)
  target_sources(vernier_dump PRIVATE vulkan_capture.cpp pack.comp.inc)
  target_include_directories(vernier_dump SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
  target_compile_definitions(vernier_dump PRIVATE VNR_DUMP_VULKAN VK_NO_PROTOTYPES)
endif()
if(gles IN_LIST vernier_backends)
  file(READ pack.glsl pack_text)
  file(CONFIGURE OUTPUT pack.glsl.inc CONTENT "R\"(@pack_text@)\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pack.glsl)
  target_sources(vernier_dump PRIVATE gl_capture.cpp)
  target_include_directories(vernier_dump SYSTEM PRIVATE ${VERNIER_GLES_INCLUDE_DIR})
  target_compile_definitions(vernier_dump PRIVATE VNR_DUMP_GLES)
endif()
