find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(SPIRV-Tools REQUIRED)

add_executable(tools_cpu_tests manifest_test.cpp metrics_test.cpp sequence_files_test.cpp)
target_link_libraries(tools_cpu_tests PRIVATE vernier_metrics OpenEXR::OpenEXR GTest::gmock GTest::gtest_main)
gtest_discover_tests(tools_cpu_tests PROPERTIES LABELS cpu)

add_executable(program_tests program_test.cpp)
add_dependencies(program_tests vernier_program)
target_compile_definitions(program_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>")
target_link_libraries(program_tests PRIVATE
  vernier_metrics vernier_runner nlohmann_json::nlohmann_json SPIRV-Tools-static GTest::gmock GTest::gtest_main)
gtest_discover_tests(program_tests PROPERTIES LABELS gpu)
