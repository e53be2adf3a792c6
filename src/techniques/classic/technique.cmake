foreach(stage IN ITEMS fragment compute)
  vernier_add_shader(classic_encode_${stage} encode_pass.glsl STAGE ${stage})
endforeach()
