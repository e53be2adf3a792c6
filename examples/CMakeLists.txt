if(NOT TARGET vernier_gpu)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tools/gpu gpu)
endif()
find_package(glm REQUIRED)

# The GPU does the work, and this takes less time to compile.
string(REPLACE -O3 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Compiles each shader into NAME.inc, a list of SPIR-V words for the target to include.
function(embed_shaders target)
  foreach(shader IN LISTS ARGN)
    cmake_path(GET shader FILENAME name)
    add_custom_command(
      OUTPUT ${name}.inc
      COMMAND ${VERNIER_GLSLANG} --quiet -V -x -o ${name}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
      DEPENDS ${shader}
      VERBATIM)
    target_sources(${target} PRIVATE ${name}.inc)
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

function(link_dumps target)
  if(VERNIER_BUILD_DUMP)
    target_link_libraries(${target} PUBLIC vernier::dump)
    target_compile_definitions(${target} PRIVATE WITH_DUMPS)
  endif()
endfunction()

add_library(vernier_example_pixel_art STATIC pixel_art/scale2x.c)
target_include_directories(vernier_example_pixel_art PUBLIC pixel_art)
target_link_libraries(vernier_example_pixel_art PUBLIC vernier::vernier)
embed_shaders(vernier_example_pixel_art pixel_art/scale2x.frag)

add_library(vernier_example_game STATIC vulkan/game.cpp vulkan/upscaling.cpp)
target_include_directories(vernier_example_game PUBLIC vulkan)
link_dumps(vernier_example_game)
target_link_libraries(vernier_example_game PUBLIC vernier::vernier vernier_gpu glm::glm)
vernier_add_output_hook(vernier_example_game finish_hook vulkan/finish.glsl UPSCALERS fast bilinear STAGES fragment)
embed_shaders(vernier_example_game vulkan/scene.vert vulkan/scene.frag vulkan/ui.vert vulkan/ui.frag)

add_library(vernier_example_auto STATIC auto/auto_upscaling.cpp)
target_include_directories(vernier_example_auto PUBLIC auto)
target_include_directories(vernier_example_auto SYSTEM PUBLIC ${VERNIER_VULKAN_INCLUDE_DIR})
target_link_libraries(vernier_example_auto PUBLIC vernier::vernier)

if(VERNIER_BUILD_VIEWER) # which has SDL2
  add_subdirectory(presenter)
endif()
add_subdirectory(gles)
add_subdirectory(pass_list)

add_executable(vernier_example vulkan/main.cpp)
target_link_libraries(vernier_example PRIVATE vernier_example_game)

if(VERNIER_BUILD_TESTS)
  add_test(NAME Example.Runs COMMAND vernier_example example.ppm)
  set_tests_properties(Example.Runs PROPERTIES LABELS gpu)
endif()
