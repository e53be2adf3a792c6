target_sources(vernier PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/custom_technique.cpp
  ${CMAKE_CURRENT_LIST_DIR}/description_checks.cpp
  ${CMAKE_CURRENT_LIST_DIR}/module_checks.cpp)
vernier_add_shader(custom_vertex vertex.glsl STAGE vertex)
vernier_add_shader(custom_uv_vertex vertex.glsl STAGE vertex DEFINES WITH_UV)
vernier_add_shader(custom_display_vertex vertex.glsl STAGE vertex DEFINES WITH_UV AT_DISPLAY_SIZE)
