find_package(nlohmann_json REQUIRED)

add_executable(view_tests child_process.cpp driving_test.cpp viewer_test.cpp)
add_dependencies(view_tests vernier_program vernier_viewer)
target_include_directories(view_tests PRIVATE ..)
target_compile_definitions(view_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>")
target_link_libraries(view_tests PRIVATE
  vernier_metrics nlohmann_json::nlohmann_json ${STB_LIBRARY} GTest::gmock GTest::gtest_main)
vernier_add_tests(view_tests gpu)
