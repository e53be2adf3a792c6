add_executable(temporal_tests temporal_test.cpp)
target_include_directories(temporal_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/tests $<TARGET_PROPERTY:vernier_test_game_parts,BINARY_DIR>)
target_link_libraries(temporal_tests PRIVATE vernier_profile xxhash GTest::gmock_main)
target_compile_definitions(temporal_tests PRIVATE VERNIER_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(temporal_tests vernier_layer vernier_test_game vernier_test_game_direct)
vernier_add_tests(temporal_tests gpu MATRIX_ONLY "*.Every*" "*.FrameGeneration*")
