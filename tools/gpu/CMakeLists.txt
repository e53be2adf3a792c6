find_package(Vulkan REQUIRED)
find_package(fmt REQUIRED)

# The driver does the work, and this takes less time to compile.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(vernier_gpu STATIC commands.cpp device.cpp pipeline_watch.cpp resources.cpp)
target_include_directories(vernier_gpu PUBLIC ${PROJECT_SOURCE_DIR}/tools PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vernier_gpu PUBLIC Vulkan::Vulkan PRIVATE vernier::vendor fmt::fmt)
# We do not use these operators, and they are slow to compile.
target_compile_definitions(vernier_gpu PUBLIC VULKAN_HPP_NO_SPACESHIP_OPERATOR)

# glad writes a loader that opens EGL at run time, from its own copy of the Khronos registry.
find_program(GLAD_PROGRAM glad REQUIRED)
set(glad_dir ${CMAKE_CURRENT_BINARY_DIR}/glad)
set(glad_sources ${glad_dir}/src/egl.c ${glad_dir}/src/gles2.c)
set(glad_extensions
  EGL_EXT_device_base EGL_EXT_platform_base EGL_EXT_platform_device
  GL_EXT_disjoint_timer_query GL_EXT_sRGB_write_control GL_EXT_texture_norm16 GL_KHR_debug)
list(JOIN glad_extensions "," glad_extensions)
add_custom_command(
  OUTPUT ${glad_sources} ${glad_dir}/include/glad/egl.h ${glad_dir}/include/glad/gles2.h
  COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api=egl=1.5,gles2=3.2 --extensions=${glad_extensions}
          --out-path ${glad_dir} c --loader
  COMMENT "Writing the OpenGL loader"
  VERBATIM)

add_library(vernier_gl_context STATIC gl_context.cpp ${glad_sources})
set_target_properties(vernier_gl_context PROPERTIES UNITY_BUILD OFF)
target_include_directories(vernier_gl_context PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(vernier_gl_context SYSTEM PUBLIC ${glad_dir}/include)
target_link_libraries(vernier_gl_context PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
