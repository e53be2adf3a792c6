target_sources(vernier PRIVATE ${CMAKE_CURRENT_LIST_DIR}/camera_motion.cpp)
vernier_add_shader(camera_motion_vertex pass.glsl STAGE vertex)
vernier_add_shader(camera_motion_fragment pass.glsl STAGE fragment)
vernier_add_shader(camera_motion_compute pass.glsl STAGE compute)
