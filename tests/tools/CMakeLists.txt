find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(SPIRV-Tools REQUIRED)

add_library(vernier_picture_samples STATIC picture_samples.cpp)
target_link_libraries(vernier_picture_samples PUBLIC vernier_picture PRIVATE JPEG::JPEG PNG::PNG ${STB_LIBRARY})

add_executable(tools_cpu_tests
  exr_files_test.cpp manifest_test.cpp metrics_test.cpp picture_files_test.cpp sequence_files_test.cpp)
target_link_libraries(tools_cpu_tests PRIVATE
  vernier_metrics vernier_picture_samples OpenEXR::OpenEXR ${LCMS_LIBRARY} GTest::gmock GTest::gtest_main)
vernier_add_tests(tools_cpu_tests cpu)

add_library(statistics_layer MODULE statistics_layer.c)
target_include_directories(statistics_layer SYSTEM PRIVATE ${VERNIER_VULKAN_INCLUDE_DIR})
set(layers ${CMAKE_CURRENT_BINARY_DIR}/layers)
file(GENERATE OUTPUT ${layers}/statistics_layer.json INPUT statistics_layer.json)

add_executable(program_tests
  backends_program_test.cpp hold_program_test.cpp picture_program_test.cpp program_test.cpp shaders_program_test.cpp)
add_dependencies(program_tests statistics_layer vernier_program)
target_compile_definitions(program_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>" TEST_LAYERS="${layers}")
target_link_libraries(program_tests PRIVATE
  vernier_metrics vernier_picture_samples vernier_runner vernier_weights_file nlohmann_json::nlohmann_json
  SPIRV-Tools-static GTest::gmock GTest::gtest_main)
vernier_add_tests(program_tests gpu MATRIX_ONLY "*.RunsANetwork*")
