add_executable(scaling_tests scaling_test.cpp)
target_include_directories(scaling_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/tests $<TARGET_PROPERTY:vernier_test_game_parts,BINARY_DIR>)
target_link_libraries(scaling_tests PRIVATE vernier_profile xxhash GTest::gmock_main)
target_compile_definitions(scaling_tests PRIVATE VERNIER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(scaling_tests vernier_layer vernier_test_game vernier_test_game_direct)
vernier_add_tests(scaling_tests layer-motion MATRIX_ONLY "*.Long*")
