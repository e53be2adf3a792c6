target_sources(vernier PRIVATE ${CMAKE_CURRENT_LIST_DIR}/reactive_mask.cpp)
vernier_add_shader(reactive_mask_vertex pass.glsl STAGE vertex)
vernier_add_shader(reactive_mask_fragment pass.glsl STAGE fragment)
vernier_add_shader(reactive_mask_compute pass.glsl STAGE compute)
