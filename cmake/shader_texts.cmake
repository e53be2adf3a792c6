# Part of a build-time script: a function for each language, from a module that has its names to a file to embed.
# core/shader_text.cpp and core/glsl_text.cpp finish the texts, and fill in each VNR_SWITCH and VNR_STORAGE.

# Halves are mediump in GLSL. SPIRV-Cross drops that in HLSL and MSL, so those come from float16_t.
set(precisions_of_spirv fp32 mediump float16)
set(precisions_of_essl fp32 mediump)
set(precisions_of_hlsl fp32 float16)
set(precisions_of_msl fp32 float16)

# Sets `text`.
macro(cross_compile module)
  execute_process(COMMAND ${SPIRV_CROSS} ${module} --remove-unused-variables --force-zero-initialized-variables ${ARGN}
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
endmacro()

function(edit pattern replacement)
  string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
  set(text "${text}" PARENT_SCOPE)
endfunction()

function(write_spirv module file)
  execute_process(COMMAND ${SPIRV_OPT} --target-env=vulkan1.1 --strip-debug --compact-ids ${module} -o ${file}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Vulkan's GLSL is the one kind that has both precision qualifiers and every storage format. What only Vulkan knows is
# then taken out. A GPU's own min and max drop a NaN; spelling that out would treble their cost.
function(write_essl module file)
  set(direction in)
  if(STAGE STREQUAL vertex)
    set(direction out)
  endif()
  foreach(location RANGE 3)
    list(APPEND renames --rename-interface-variable ${direction} ${location} vnr_varying_${location})
  endforeach()
  cross_compile(${module} --vulkan-semantics --version 450 --relax-nan-checks ${renames})

  edit("#[^\n]*\n| *SPIRV_CROSS_(UNROLL|LOOP|FLATTEN|BRANCH)\n" "")
  edit("layout\\(constant_id = [0-9]+\\) const bool ([A-Za-z]+) = false" "const bool \\1 = VNR_SWITCH(\\1)")
  edit("layout\\(set[^)]*\\) uniform [a-z ]*image2D" "VNR_STORAGE")
  edit("layout\\(set[^)]*std140\\)" "layout(std140)")
  edit("layout\\(set[^)]*\\) uniform sampler2D" "uniform highp sampler2D")
  edit("layout\\(set[^)]*\\) " "")
  edit("layout\\(location = [0-9]\\) ${direction} " "${direction} ")
  edit("gl_VertexIndex" "gl_VertexID")
  if(STAGE STREQUAL vertex)
    edit("uniform ConstantBlock" "uniform VertexConstants")
  endif()
  file(WRITE ${file} "${text}")
endfunction()

# In Direct3D and Metal, clip space's y runs against the rows. Direct3D defines min and max to drop a NaN.
function(write_hlsl module file)
  cross_compile(${module} --hlsl --shader-model 50 --flip-vert-y --relax-nan-checks)
  edit("#ifndef SPIRV_CROSS_CONSTANT_ID[^\n]*\n[^\n]*\n#endif\n" "")
  edit("bool ([A-Za-z]+) = SPIRV_CROSS_CONSTANT_ID_[0-9]+" "bool \\1 = VNR_SWITCH(\\1)")
  file(WRITE ${file} "${text}")
endfunction()

function(write_msl module file)
  cross_compile(${module} --msl --msl-version 20000 --msl-decoration-binding --flip-vert-y)
  edit("constant bool [A-Za-z]+_tmp \\[\\[function_constant[^\n]*\n" "")
  edit("bool ([A-Za-z]+) = is_function_constant_defined[^;]*" "bool \\1 = VNR_SWITCH(\\1)")
  file(WRITE ${file} "${text}")
endfunction()
