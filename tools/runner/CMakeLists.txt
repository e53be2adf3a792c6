add_library(vernier_runner STATIC
  bench_scene.cpp benchmark.cpp describe.cpp gpu_frame.cpp picture_runner.cpp upscale_runner.cpp)
target_link_libraries(vernier_runner PUBLIC vernier::vernier vernier_gpu vernier_sequence)
