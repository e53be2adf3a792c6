find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(vernier_mistakes STATIC mistakes.cpp yard.cpp)
target_link_libraries(vernier_mistakes PUBLIC vernier_check fmt::fmt)

add_executable(check_tests check_test.cpp)
add_dependencies(check_tests vernier_program)
target_compile_definitions(check_tests PRIVATE VERNIER_PROGRAM="$<TARGET_FILE:vernier_program>")
target_include_directories(check_tests PRIVATE ..)
target_link_libraries(check_tests PRIVATE vernier_mistakes nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
vernier_add_tests(check_tests cpu)

# Measures the figures in docs/performance.md.
add_executable(check_rates EXCLUDE_FROM_ALL rates.cpp)
target_link_libraries(check_rates PRIVATE vernier_mistakes)
