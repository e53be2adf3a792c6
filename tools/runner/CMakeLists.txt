find_package(fmt REQUIRED)

add_library(vernier_runner STATIC
  bench_scene.cpp
  benchmark.cpp
  describe.cpp
  device.cpp
  gl_device.cpp
  gl_texture.cpp
  input_textures.cpp
  interpolation_runner.cpp
  picture_runner.cpp
  replay.cpp
  upscale_runner.cpp
  vulkan_device.cpp
)
target_link_libraries(vernier_runner
  PUBLIC vernier::vernier vernier_gpu vernier_sequence
  PRIVATE vernier_gl_context fmt::fmt)
