# A game's build. It takes Vernier from VERNIER_SOURCE if that is set, else from an installation.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES C CXX)

if(VERNIER_SOURCE)
  add_subdirectory(${VERNIER_SOURCE} vernier)
else()
  find_package(vernier 0.1 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE vernier::vernier)
vernier_add_output_hook(game game_hook ../hook.glsl UPSCALERS vernier.bilinear STAGES fragment)
