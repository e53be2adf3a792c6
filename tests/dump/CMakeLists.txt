find_package(nlohmann_json REQUIRED)

add_executable(dump_tests contents_test.cpp ending_test.cpp host.cpp opengl_test.cpp trigger_test.cpp)
add_dependencies(dump_tests vernier_program)
target_compile_definitions(dump_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>")
if(VERNIER_BUILD_EXAMPLES)
  add_dependencies(dump_tests vernier_example vernier_gles_example)
  target_compile_definitions(dump_tests PRIVATE VERNIER_EXAMPLES="$<TARGET_FILE_DIR:vernier_example>")
endif()
target_link_libraries(dump_tests PRIVATE
  vernier::dump vernier_gl_context vernier_mistakes vernier_test_device vernier_weights_file
  nlohmann_json::nlohmann_json GTest::gmock)
vernier_add_tests(dump_tests gpu MATRIX_ONLY "*.KeepTheHostsWeights*")

vernier_test_on(es32 VERNIER_TEST_ON=es32 dump_tests "Each/*/1:*.KeepsEveryBit*:*.TheExamples*")
vernier_test_on(es30 VERNIER_TEST_ON=es30 dump_tests "Each/*/0:*.OnOpenGl*:*.TakesTheForm*")

# Measures the figures in docs/performance.md.
find_package(fmt REQUIRED)
add_executable(dump_frame_times EXCLUDE_FROM_ALL frame_times.cpp)
target_link_libraries(dump_frame_times PRIVATE vernier::dump vernier_runner fmt::fmt)
