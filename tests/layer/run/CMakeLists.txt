find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)

set(shaders window.vert window.frag)
set(arrays kVertexShader kFragmentShader)
foreach(shader array IN ZIP_LISTS shaders arrays)
  add_custom_command(
    OUTPUT ${shader}.inc
    COMMAND ${VERNIER_GLSLANG} --quiet -V --vn ${array} -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader}
    VERBATIM)
endforeach()
set(stages vert frag comp)
set(names Vertex Fragment Compute)
foreach(stage name IN ZIP_LISTS stages names)
  string(TOUPPER ${name} macro)
  add_custom_command(
    OUTPUT scenery.${stage}.inc
    COMMAND ${VERNIER_GLSLANG} --quiet -V -S ${stage} -D${macro} --vn kScenery${name} -o scenery.${stage}.inc
            ${CMAKE_CURRENT_SOURCE_DIR}/scenery.glsl
    DEPENDS scenery.glsl
    VERBATIM)
endforeach()
add_executable(vernier_test_window
  window.cpp window.vert.inc window.frag.inc scenery.vert.inc scenery.frag.inc scenery.comp.inc)
target_include_directories(vernier_test_window PRIVATE ../game ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(vernier_test_window PRIVATE vernier_gpu vernier_test_game_parts PkgConfig::xcb)

foreach(layer hdr_display second_queue)
  add_library(${layer} MODULE ${layer}.c)
  target_include_directories(${layer} SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
  file(READ made_up_layer.json manifest)
  string(CONFIGURE "${manifest}" manifest)
  file(GENERATE OUTPUT layers/${layer}.json CONTENT "${manifest}")
endforeach()

add_executable(layer_tests layer_test.cpp)
add_dependencies(layer_tests hdr_display second_queue vernier_layer vernier_program vernier_test_game vernier_test_window)
target_compile_definitions(layer_tests PRIVATE
  VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>" VERNIER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(layer_tests PRIVATE vernier_profile vernier_test_processes nlohmann_json::nlohmann_json GTest::gmock_main)
vernier_add_tests(layer_tests gpu MATRIX_ONLY "*.Every*")
