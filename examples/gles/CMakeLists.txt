add_library(vernier_gles_example_game STATIC game.cpp upscaling.cpp)
target_include_directories(vernier_gles_example_game PUBLIC ${PROJECT_SOURCE_DIR}/examples)
link_dumps(vernier_gles_example_game)
target_link_libraries(vernier_gles_example_game PUBLIC vernier::vernier vernier_gl_context glm::glm)

add_executable(vernier_gles_example main.cpp)
target_link_libraries(vernier_gles_example PRIVATE vernier_gles_example_game)

if(VERNIER_BUILD_TESTS)
  add_test(NAME GlesExample.Runs COMMAND vernier_gles_example example.ppm)
  set_tests_properties(GlesExample.Runs PROPERTIES LABELS gpu)
endif()
