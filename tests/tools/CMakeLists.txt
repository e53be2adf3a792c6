find_package(OpenEXR REQUIRED)

add_executable(vernier_tools_cpu_tests manifest_test.cpp metrics_test.cpp sequence_files_test.cpp)
target_link_libraries(vernier_tools_cpu_tests PRIVATE vernier_metrics OpenEXR::OpenEXR GTest::gmock GTest::gtest_main)
gtest_discover_tests(vernier_tools_cpu_tests PROPERTIES LABELS cpu)
