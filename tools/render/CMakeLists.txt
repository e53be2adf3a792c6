find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

# Scenes as data. They need no device.
add_library(vernier_scenes STATIC
  demo/demo_scene.cpp
  demo/finishes.cpp
  demo/houses.cpp
  demo/machines.cpp
  demo/shapes.cpp
  demo/square.cpp
  gltf/gltf_scene.cpp
  gltf/primitives.cpp gltf/tidying.cpp
  scene.cpp
  shot.cpp
)
target_link_libraries(vernier_scenes
  PUBLIC vernier_sequence glm::glm
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF ${STB_LIBRARY})

add_library(vernier_render STATIC
  artificial_load.cpp
  film.cpp
  filters.cpp
  gpu_timer.cpp
  headless_game.cpp
  live_scene.cpp
  live_upscaler.cpp
  pipelines.cpp
  renderer.cpp
)
foreach(pass filter particle shadow sky surface)
  vernier_add_shader(${pass}_vert shaders/${pass}.vert STAGE vertex TARGET vernier_render)
  vernier_add_shader(${pass}_frag shaders/${pass}.frag STAGE fragment TARGET vernier_render)
endforeach()
vernier_add_shader(load_frag shaders/load.frag STAGE fragment TARGET vernier_render)
# The generated headers take their Shader type from the library's sources.
target_include_directories(vernier_render PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(vernier_render PUBLIC vernier_gpu vernier_scenes vernier::vernier PRIVATE vernier_runner)
