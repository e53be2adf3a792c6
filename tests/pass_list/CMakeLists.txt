find_package(SPIRV-Tools REQUIRED)

add_library(vernier_glslang_test INTERFACE)
target_include_directories(vernier_glslang_test INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(vernier_glslang_test INTERFACE VERNIER_GLSLANG="${VERNIER_GLSLANG}")
target_link_libraries(vernier_glslang_test INTERFACE vernier::vernier GTest::gmock GTest::gtest_main)

add_executable(pass_list_cpu_tests contract_test.cpp precision_flow.cpp precision_test.cpp texts_test.cpp)
target_link_libraries(pass_list_cpu_tests PRIVATE vernier_glslang_test SPIRV-Tools-static)
vernier_add_tests(pass_list_cpu_tests cpu)

if(TARGET vernier_example_listed)
  add_executable(pass_list_gpu_tests running_test.cpp)
  target_link_libraries(pass_list_gpu_tests PRIVATE vernier_glslang_test vernier_example_listed)
  vernier_add_tests(pass_list_gpu_tests gpu MATRIX_ONLY "*/neural_*")
endif()
