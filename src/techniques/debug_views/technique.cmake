# Each member of the temporal family adds its own rejection view.
target_compile_definitions(vernier PRIVATE VNR_DEBUG_VIEWS)
target_sources(vernier PRIVATE ${CMAKE_CURRENT_LIST_DIR}/debug_views.cpp)
foreach(stage IN ITEMS fragment compute)
  vernier_add_shader(debug_inputs_${stage} inputs_pass.glsl STAGE ${stage})
endforeach()
