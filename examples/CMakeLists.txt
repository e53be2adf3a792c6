if(NOT TARGET vernier_gpu)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/gpu gpu)
endif()
find_package(glm REQUIRED)

add_library(vernier_example_game STATIC vulkan/game.cpp vulkan/upscaling.cpp)
target_include_directories(vernier_example_game PUBLIC vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vernier_example_game PUBLIC vernier::vernier vernier_gpu glm::glm)
vernier_add_output_hook(vernier_example_game finish_hook vulkan/finish.glsl UPSCALERS fast bilinear STAGES fragment)
foreach(shader IN ITEMS scene.vert scene.frag ui.vert ui.frag)
  add_custom_command(
    OUTPUT ${shader}.inc
    COMMAND ${VERNIER_GLSLANG} --quiet -V -x -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/${shader}
    DEPENDS vulkan/${shader}
    VERBATIM)
  target_sources(vernier_example_game PRIVATE ${shader}.inc)
endforeach()

add_executable(vernier_example vulkan/main.cpp)
target_link_libraries(vernier_example PRIVATE vernier_example_game)

if(VERNIER_BUILD_TESTS)
  add_test(NAME Example.Runs COMMAND vernier_example example.ppm)
  set_tests_properties(Example.Runs PROPERTIES LABELS gpu)
endif()
