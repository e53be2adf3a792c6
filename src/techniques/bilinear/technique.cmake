target_sources(vernier PRIVATE ${CMAKE_CURRENT_LIST_DIR}/bilinear.cpp)
vernier_add_shader(bilinear_vertex bilinear.glsl STAGE vertex)
vernier_add_shader(bilinear_fragment bilinear.glsl STAGE fragment WRITES_OUTPUT)
vernier_add_shader(bilinear_compute bilinear.glsl STAGE compute WRITES_OUTPUT)
