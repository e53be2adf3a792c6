find_package(nlohmann_json REQUIRED)

add_executable(view_tests driving_test.cpp viewer_test.cpp)
add_dependencies(view_tests vernier_program vernier_viewer)
target_compile_definitions(view_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>")
target_link_libraries(view_tests PRIVATE
  vernier_metrics vernier_test_processes nlohmann_json::nlohmann_json ${STB_LIBRARY} GTest::gmock GTest::gtest_main)
vernier_add_tests(view_tests gpu)
