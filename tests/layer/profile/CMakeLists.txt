find_package(glm REQUIRED)

add_executable(profile_tests constants_test.cpp profile_test.cpp)
target_link_libraries(profile_tests PRIVATE vernier_profile glm::glm GTest::gtest_main)
target_compile_definitions(profile_tests PRIVATE VERNIER_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
vernier_add_tests(profile_tests cpu)
